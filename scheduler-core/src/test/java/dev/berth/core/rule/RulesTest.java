package dev.berth.core.rule;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void everyRuleThatDeclaresItsKindIsListedOnce() throws ReflectiveOperationException {
        List<Object> declared = new ArrayList<>();
        for (JavaClass type : new ClassFileImporter().importPackagesOf(Rules.class)) {
            if (type.tryGetField("KIND").isPresent()) {
                declared.add(type.getField("KIND").reflect().get(null));
            }
        }

        assertThat(declared).containsExactlyInAnyOrderElementsOf(Rules.KINDS);
    }
}
