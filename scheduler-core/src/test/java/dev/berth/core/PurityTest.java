package dev.berth.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Input;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Date;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The engine's decisions follow from its inputs alone, so it has no way to ask the world anything. */
class PurityTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .importUrls(Stream.of(Engine.class, Input.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toList());

    @Test
    void itKnowsNothingOfKafkaOrAvro() {
        forbid(resideInAnyPackage("org.apache..", "dev.berth.schemas.."));
    }

    @Test
    void itHasNoClock() {
        forbid(belongToAnyOf(Clock.class, ZoneId.class, Date.class, Timer.class));
        forbidCalls("java.time.*\\.now");
        forbidCalls("java.lang.System\\.(?!arraycopy).*");
    }

    @Test
    void itHasNoThread() {
        forbid(resideInAnyPackage("java.util.concurrent..").or(belongToAnyOf(Thread.class, ThreadLocal.class)));
        forbidCalls(".*\\.parallel\\w*");
    }

    @Test
    void itTouchesNoFileNetworkOrProcess() {
        forbid(resideInAnyPackage("java.io..", "java.nio.file..", "java.nio.channels..", "java.net..")
                .or(belongToAnyOf(Runtime.class, ProcessBuilder.class)));
    }

    @Test
    void itDrawsNothingAtRandom() {
        forbid(resideInAnyPackage("java.util.random..", "java.security..")
                .or(belongToAnyOf(Random.class, SplittableRandom.class, UUID.class)));
        forbidCalls(".*\\.(random|shuffle)");
    }

    @Test
    void itUsesNoMathsThatDiffersBetweenPlatforms() {
        forbidCalls("java.lang.Math\\.(pow|exp|expm1|log|log10|log1p|cbrt|hypot|a?(sin|cos|tan)h?)");
    }

    private static void forbid(DescribedPredicate<JavaClass> classes) {
        noClasses().should().dependOnClassesThat(classes).check(ENGINE);
    }

    private static void forbidCalls(String pattern) {
        noClasses()
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "it matches " + pattern,
                        call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(pattern)))
                .check(ENGINE);
    }
}
