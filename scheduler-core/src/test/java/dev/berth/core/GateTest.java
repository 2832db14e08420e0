package dev.berth.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.berth.core.engine.Engine;
import dev.berth.core.eviction.Claim;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.seating.Reseating;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** There is one way to change a seat, and one way to claim another's. */
class GateTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .importUrl(Engine.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void onlyReseatingGivesSeatsAndTakesThemAway() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Reseating.class)
                .should()
                .callConstructorWhere(DescribedPredicate.describe(
                        "it makes a fact that changes a seat",
                        call -> belongToAnyOf(
                                        InstanceFact.Placed.class,
                                        InstanceFact.Unplaced.class,
                                        InstanceFact.Adopted.class,
                                        InstanceFact.RoleChosen.class)
                                .test(call.getTargetOwner())))
                .check(ENGINE);
    }

    @Test
    void onlyEvictionMakesClaims() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Eviction.class)
                .and()
                .doNotImplement(Claim.class)
                .should()
                .callCodeUnitWhere(DescribedPredicate.describe(
                        "it makes a claim",
                        call -> call.getTargetOwner().isAssignableTo(Claim.class)
                                && Set.of("<init>", "of").contains(call.getName())))
                .check(ENGINE);
    }
}
