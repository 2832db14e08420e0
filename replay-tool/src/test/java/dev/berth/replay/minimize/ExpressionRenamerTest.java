package dev.berth.replay.minimize;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionRenamerTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            node.labels.rack == 'r1' // the old one           => node.labels.label1 == "value1"
            node['labels']['rack'] == '''r1'''                => node["labels"]["value2"] == "value1"
            has(node.labels.`a/b`) && node.capacity.cpu > 1.0 => has(node.labels.label1) && node.capacity.cpu > 1.0
            node.labels.exists(mine, mine == 'k')             => node.labels.exists(variable1, variable1 == "value1")
            [{'k': 1}].all(it, it.k == 1)                     => [{"label1": 1}].all(variable1, variable1.label1 == 1)
            string(b'k') == 'k' && type(1) == int             => string(b"\\166\\141\\154\\165\\145\\061") == "value1" && type(1) == int
            node.name in ['g1', 'h'] && node.name.startsWith('g') => node.name in ["value1", "value2"] && node.name.matches("^(value1)$")
            matches(node.name, 'unheard')                     => matches(node.name, "^(none)$")
            (1 - (2 - 3)) * -(4 + workload.priority) > 0      => (1 - (2 - 3)) * -(4 + workload.priority) > 0
            no ( expression                                   => value1
            """)
    void anExpressionKeepsItsShapeAndNoName(String expression, String renamed) {
        Pseudonyms names = new Pseudonyms();
        ExpressionRenamer renamer = new ExpressionRenamer(names);
        var unused = renamer.rename(expression);
        names.settle();

        assertThat(renamer.rename(expression)).isEqualTo(renamed);
    }
}
