package dev.berth.client.api;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    private static final String API = HostSession.class.getPackageName();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    @Test
    void usesNoEngineType() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.berth.core..")
                .check(CLASSES);
    }

    @Test
    void showsOnlyItsOwnTypesAndJavas() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getPackageName))
                .contains(API)
                .allMatch(name -> name.equals(API) || name.startsWith("java."));
    }

    /** The file has the public members of the first release, as reflection prints them. Lines are only ever added. */
    @Test
    void keepsAllThatWasReleased() throws IOException {
        List<String> present = CLASSES.stream()
                .map(JavaClass::reflect)
                .flatMap(type -> Stream.of(type.getConstructors(), type.getMethods(), type.getFields()))
                .<Object>flatMap(Stream::of)
                .map(Object::toString)
                .toList();

        assertThat(present).containsAll(Files.readAllLines(Path.of("src/test/resources/released-api.txt")));
    }
}
