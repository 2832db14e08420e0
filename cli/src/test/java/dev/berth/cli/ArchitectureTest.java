package dev.berth.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds for all the main classes that the command is made of. */
class ArchitectureTest {
    private static final String PUBLIC_API = "dev.berth.client.api";

    /** The public API has its own class for each of these, with the engine's meaning. */
    private static final Set<String> MIRRORED =
            Set.of("Instance", "Run", "Lease", "Workload", "Step", "Decision", "Attribute", "Clone", "Role");

    /** Generated from the schemas, whose names are part of what is stored. */
    private static final String AVRO = "dev.berth.schemas.avro";

    private static final Pattern TESTS = Pattern.compile(".*(/test-classes/|-tests\\.jar).*");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.matches(TESTS))
            .importPackages("dev.berth");

    @Test
    void noPackagesDependOnEachOtherInACycle() {
        slices().matching("dev.berth.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noTwoTopLevelClassesShareAName() {
        Map<String, List<String>> packagesByName = CLASSES.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .filter(type -> !type.getPackageName().equals(AVRO))
                .filter(type -> !(type.getPackageName().equals(PUBLIC_API) && MIRRORED.contains(type.getSimpleName())))
                .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getPackageName, toList())));

        assertThat(packagesByName).containsKeys("Berth", "Engine", "SchedulerService", "Agent", "Why", "BerthSerdes");
        assertThat(packagesByName.entrySet().stream()
                        .filter(name -> name.getValue().size() > 1))
                .isEmpty();
    }
}
