package dev.berth.ingest.htcondor;

import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.berth.ingest.htcondor.AdValue.Missing;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluatorTest {
    static Stream<String> printed() {
        return sample("classad-values.txt").text().lines().filter(line -> !line.startsWith("#"));
    }

    @ParameterizedTest
    @MethodSource("printed")
    void anExpressionGivesWhatHtCondorPrints(String line) {
        List<String> sides = Splitter.on(" => ").splitToList(line);

        assertThat(evaluate(sides.get(0))).isEqualTo(evaluate(sides.get(1))).isNotEqualTo(Missing.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "random(9)",
                "max({1, time()})",
                "isUndefined(random(9))",
                "random(9) ?: 1",
                "CurrentTime ?: 1",
                "Tested + 1",
                "1 +",
                "max({1, 2)",
                "1 2",
                "\""
            })
    void whatIsNotUnderstoodIsNeverTakenForUndefined(String expression) {
        assertThat(evaluate(expression)).isEqualTo(Missing.UNKNOWN);
    }

    @Test
    void aBranchThatIsNotTakenNeedNotBeUnderstood() {
        assertThat(evaluate("ifThenElse(Seven > 1, 5, random(Tested))")).isEqualTo(new AdValue.Whole(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "{", "-", "Missing ?: ", "0 ? 1 : ", "int("})
    void deepNestingDoesNotOverflowTheStack(String opening) {
        assertThat(evaluate(opening.repeat(20_000) + "1")).isEqualTo(Missing.UNKNOWN);
    }

    private static AdValue evaluate(String expression) {
        ObjectNode ad = JsonNodeFactory.instance
                .objectNode()
                .put("Zero", 0)
                .put("Seven", 7)
                .put("Half", 0.5)
                .put("Queue", "long")
                .put("Tested", "/Expr(" + expression + ")/");
        ad.putArray("Steps").add(128).add(256);
        ad.putObject("Usage").put("Peak", 21);
        return new Evaluator(new ClassAd(piped(""), ad), name -> Missing.UNDEFINED).attribute("Tested");
    }
}
