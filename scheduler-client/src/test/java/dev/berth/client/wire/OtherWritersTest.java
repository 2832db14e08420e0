package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PolicyKey;
import dev.berth.schemas.avro.StoredEntity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Records from producers with a schema of their own, and from later releases. */
class OtherWritersTest {
    @Test
    void aProducerSendsOnlyWhatItNeedsAndGetsTheStepFilesDefaults() {
        Request request = requestWithWorkload("", "");

        Request expected = Request.withId("r")
                .workloads(List.of(WorkloadChange.of(WorkloadSpec.named("web").build())))
                .build();
        assertThat(request).isEqualTo(expected);
        assertThat(RequestHash.of(request)).isEqualTo(RequestHash.of(expected));
    }

    @Test
    void anUnknownSymbolRefusesTheRequest() {
        assertThatThrownBy(() -> requestWithWorkload(
                        ",{'name':'kind','type':{'type':'enum','name':'WorkloadKind','symbols':['CRON']}}",
                        ",'kind':'CRON'"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(
                        "workload web: a WorkloadKind has a symbol that this release of Berth does not know");
    }

    @Test
    void fieldsThatContradictEachOtherRefuseTheRequest() {
        assertThatThrownBy(() -> requestWithWorkload(
                        ",{'name':'instances','type':'int'},{'name':'perNode','type':{'type':'map','values':'int'}}",
                        ",'instances':2,'perNode':{'a':1}"))
                .hasMessage("workload web: give only one of instances, allNodes and perNode");
        assertThatThrownBy(() -> WorkloadWire.run(new dev.berth.schemas.avro.Run(
                        "heartbeat:Dummy", Map.of(), List.of("true"), Map.of(), Map.of(), null, Map.of(), null)))
                .hasMessageContaining("either ocf");
        assertThatThrownBy(() -> PolicyWire.change(dev.berth.schemas.avro.Policy.newBuilder()
                        .setGroupOrder("1.0")
                        .setUnset(List.of(PolicyKey.GROUP_ORDER))
                        .build()))
                .hasMessage("policy: groupOrder is both given and unset");
    }

    @Test
    void aFactFromALaterReleaseIsNamedAndNotSkipped() {
        JournalEntry entry = Binary.writtenBy(
                """
                {'type':'record','name':'JournalEntry','namespace':'dev.berth.schemas.avro','fields':[
                  {'name':'pool','type':'string'},{'name':'seq','type':'long'},{'name':'timeMs','type':'long'},
                  {'name':'event','type':[{'type':'record','name':'NodeFact','fields':[
                    {'name':'kind','type':{'type':'enum','name':'NodeFactKind','symbols':['MELTED']}},
                    {'name':'node','type':'string'},{'name':'degrees','type':'int'}]}]}]}""",
                "{'pool':'p','seq':41,'timeMs':1,'event':{'dev.berth.schemas.avro.NodeFact':{'kind':'MELTED','node':'a','degrees':9}}}",
                JournalEntry.class);

        assertThatThrownBy(() -> JournalWire.entry(entry))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContainingAll("journal entry 41 of pool p", "NodeFactKind", "later release");
    }

    @Test
    void anEntityFromALaterReleaseIsNotSkipped() {
        assertThatThrownBy(() -> EntityWire.entity(new StoredEntity()))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("later release");
    }

    private static Request requestWithWorkload(String moreFields, String moreValues) {
        String schema = """
                {'type':'record','name':'Request','namespace':'dev.berth.schemas.avro','fields':[
                  {'name':'id','type':'string'},
                  {'name':'workloads','type':{'type':'array','items':
                    {'type':'record','name':'Workload','fields':[{'name':'name','type':'string'}%s]}}}]}""".formatted(moreFields);
        return InputWire.request(Binary.writtenBy(
                schema,
                "{'id':'r','workloads':[{'name':'web'" + moreValues + "}]}",
                dev.berth.schemas.avro.Request.class));
    }
}
