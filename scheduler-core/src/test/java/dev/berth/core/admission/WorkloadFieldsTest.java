package dev.berth.core.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.RequestTree;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.Names;
import dev.berth.core.expression.Expressions;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.schemas.avro.Workload;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.ByteArrayInputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails for a workload's field that the step reader, the step writer, the wire or the checks have forgotten. */
class WorkloadFieldsTest {
    /** The numbers and texts for which any value will do. */
    private static final Set<String> UNLIMITED = Set.of("spec.priority");

    private static final WorkloadChange SERVICE =
            WorkloadChange.of(WorkloadSpec.named("w").build());
    private static final WorkloadChange JOB =
            WorkloadChange.of(WorkloadSpec.named("w").kind(WorkloadKind.JOB).build());
    private static final WorkloadChange ADOPTED = new WorkloadChange(
            WorkloadSpec.named("w").promote(new Promotion(1, null)).build(), null, List.of("true"));

    private static final WorkloadChange DEMANDING = WorkloadChange.of(
            WorkloadSpec.named("w").demand(new Amounts(Map.of("true", 1_000L))).build());

    /** A rule inside {@code promote} may not have these. */
    private static final Pattern NEVER_VALID = Pattern.compile("spec\\.promote\\.with\\.(labels|score).*");

    private static final List<FieldProbe> PROBES = Stream.concat(
                    Stream.of(SERVICE, JOB).flatMap(plain -> FieldProbe.ofEveryField(plain).stream()),
                    Stream.concat(
                            FieldProbe.ofEveryField(ADOPTED).stream()
                                    .filter(probe -> probe.path().equals("promotedOn")),
                            FieldProbe.ofEveryField(DEMANDING).stream()
                                    .filter(probe -> probe.path().startsWith("spec.requireDevice"))))
            .filter(probe -> !NEVER_VALID.matcher(probe.path()).matches())
            .toList();

    static Stream<String> fields() {
        return PROBES.stream().map(FieldProbe::path).distinct();
    }

    static Stream<String> fieldsButTheName() {
        return fields().filter(field -> !field.equals("spec.name"));
    }

    static Stream<String> limitedFields() {
        return PROBES.stream()
                .filter(probe -> probe.extreme() != null && !UNLIMITED.contains(probe.path()))
                .map(FieldProbe::path)
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("fields")
    void itIsWrittenToAStepFileAndReadBack(String field) {
        for (FieldProbe probe : valid(field)) {
            Request request = request((WorkloadChange) probe.ordinary());
            String text = String.join("\n", StepText.lines(RequestTree.of(request)));

            assertThat(read(text))
                    .as("%s, through WorkloadTree and WorkloadReader as%n%s%n", field, text)
                    .isEqualTo(new Step.Valid(request, false));
        }
    }

    @ParameterizedTest
    @MethodSource("fields")
    void itCrossesTheWire(String field) {
        for (FieldProbe probe : valid(field)) {
            Request request = request((WorkloadChange) probe.ordinary());

            assertThat(InputWire.request(InputWire.toAvro(Names.DEFAULT_POOL, request)))
                    .as("%s, through inputs.avdl and WorkloadWire", field)
                    .isEqualTo(request);
        }
    }

    @ParameterizedTest
    @MethodSource("fieldsButTheName")
    void aPatchSetsItAndResetsIt(String field) {
        for (FieldProbe probe : valid(field)) {
            WorkloadSpec wanted = ((WorkloadChange) probe.ordinary()).spec();
            assertThat(patched(SERVICE.spec(), wanted))
                    .as("%s, through WorkloadKey, PatchTree and PatchReader", field)
                    .isEqualTo(wanted);
            assertThat(patched(wanted, SERVICE.spec()))
                    .as("%s, back to its default", field)
                    .isEqualTo(SERVICE.spec());
        }
    }

    /** The patch goes through a step file, and then over the wire. */
    private static WorkloadSpec patched(WorkloadSpec old, WorkloadSpec wanted) {
        Request request = Request.withId("r")
                .patches(List.of(WorkloadPatch.setting(wanted, EnumSet.allOf(WorkloadKey.class))))
                .build();
        Step.Body read = read(String.join("\n", StepText.lines(RequestTree.of(request))));
        assertThat(read).isInstanceOf(Step.Valid.class);
        Request sent = InputWire.request(InputWire.toAvro(Names.DEFAULT_POOL, ((Step.Valid) read).request()));
        return Patches.apply(sent.patches(), WorkloadChange.of(old)).spec();
    }

    @ParameterizedTest
    @MethodSource("limitedFields")
    void anExtremeValueIsRefused(String field) {
        assertThat(valid(field))
                .withFailMessage("WorkloadChecks lets any %s pass. Give it a limit, or add it to UNLIMITED.", field)
                .noneMatch(probe -> probe.extreme() != null && isAccepted(probe.extreme()));
    }

    @Test
    void theBuilderTheStepReaderAndTheSchemaHaveTheSameDefaults() {
        BerthSerdes.trustGeneratedClasses();
        Request plain = request(SERVICE);
        dev.berth.schemas.avro.Request sent = InputWire.toAvro(Names.DEFAULT_POOL, plain);
        sent.setWorkloads(List.of(Workload.newBuilder().setName("w").build()));

        assertThat(InputWire.request(sent)).isEqualTo(plain);
        assertThat(read("workloads: [{name: w}]")).isEqualTo(new Step.Valid(plain, false));
    }

    /** Some fields suit only a job, or only one form of a rule. */
    private static List<FieldProbe> valid(String field) {
        List<FieldProbe> valid = PROBES.stream()
                .filter(probe -> probe.path().equals(field) && isAccepted(probe.ordinary()))
                .toList();
        assertThat(valid).as("accepted workloads that set %s", field).isNotEmpty();
        return valid;
    }

    private static boolean isAccepted(Object workload) {
        try {
            WorkloadChecks.check((WorkloadChange) workload, new Expressions());
            return true;
        } catch (RefusedException e) {
            return false;
        }
    }

    private static Request request(WorkloadChange workload) {
        return Request.withId("r").workloads(List.of(workload)).build();
    }

    private static Step.Body read(String text) {
        return StepFiles.read("step", new ByteArrayInputStream(text.getBytes(UTF_8)), number -> "r")
                .get(0)
                .body();
    }
}
