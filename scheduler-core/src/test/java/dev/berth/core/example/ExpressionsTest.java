package dev.berth.core.example;

import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Policy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.report.GroupUse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionsTest {
    private final Scenario pool = new Scenario();

    ExpressionsTest() {
        pool.nodes(node("a", 4).label("cores", "3").metric("load", 0.5));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node.capacity.cpu > 3",
                "node.capacity.cpu == 4",
                "node.capacity['cpu'] > 3",
                "node.capacity['cpu'] * 2 == 8",
                "int(node.labels['cores']) > 2",
                "node.capacity.cpu != 5",
                "node.capacity.cpu in [2, 4]",
                "node.capacity.cpu * 2 == 8",
                "2 * node.capacity.cpu == 8.0",
                "node.capacity.cpu * 2.0 == 8",
                "8 == node.capacity.cpu * 2.0",
                "node.capacity.cpu * 2.0 != 7",
                "node.capacity.cpu + 1 > 4.5",
                "1 - node.metrics.load == 0.5",
                "(node.capacity.cpu - 1) / 2 == 1.5",
                "workload.demand.cpu / node.capacity.cpu == 0.25",
                "workload.priority % 2 == 1",
                "int(node.labels.cores) * node.capacity.cpu == 12",
                "double(node.labels.cores) == 3",
                "int(node.labels.cores) / 2 == 1",
                "(node.name == 'a' ? 1 : 0.5) == 1",
                "node.name + '1' == 'a1'",
                "!has(node.labels.rack)",
                "node['labels']['cores'] == '3'",
                "node.labels.exists(key, key.startsWith('co'))",
                "node.name.matches('^[a-c]$')",
                "workload.user == '' && workload.group == ''",
                "node.labels.rack == 'r1' || node.name == 'a'"
            })
    void whatAnOperatorWritesHolds(String expression) {
        pool.submit(
                        service("yes", 1).priority(3).require(expression),
                        service("no", 1).priority(3).require("!(" + expression + ")"))
                .expect("start yes/0 on a: requested", "wait no: no-node");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            node.lables.rack == 'r1'         | node has no field lables, only name, labels, capacity, metrics
            has(workload.lables.tier)        | workload has no field lables
            nodes.name == 'a'                | undeclared reference to 'nodes'
            group.name == 'physics'          | group cannot be read here
            node.name = 'a'                  | at column 11
            1 + 1                            | does not give true or false
            [1].map(x, [x, x]).size() > 0    | does not compile
            node.name.matches('(')           | missing closing )
            """)
    void aSlipIsRefusedWithItsCause(String expression, String cause) {
        pool.submit(service("web", 1).require(expression)).expectRefusal("workload web: require", cause);
    }

    @Test
    void anExpressionThatWouldTakeTooLongIsRefusedBeforeItRuns() {
        String ten = "[0,1,2,3,4,5,6,7,8,9]";
        pool.submit(service("web", 1).require(ten + ".all(a, " + ten + ".all(b, " + ten + ".all(c, a + b + c >= 0)))"))
                .expectRefusal("steps on each node");
        pool.submit(service("web", 1).require("(".repeat(2000) + "true" + ")".repeat(2000)))
                .expectRefusal("does not compile");
        pool.submit(service("web", 1).require("1" + "+1".repeat(2000) + ">0")).expectRefusal("does not compile");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node.labels.rack != 'r1'",
                "node.labels.cores > 2",
                "int(node.name) > 0",
                "node.name",
                "1 / (size(node.name) - 1) > 0"
            })
    void oneThatFailsOnANodeIsFalseThereAndTheExplanationSaysSo(String expression) {
        pool.submit(service("web", 1).require(expression)).expect("wait web: no-node");

        assertThat(pool.engine()
                        .explainWait("web")
                        .orElseThrow()
                        .rejected()
                        .get(0)
                        .rejection()
                        .detail())
                .contains(expression, "false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node.metrics.ssd * 100",
                "node.capacity.cpu / (4 - node.capacity.cpu) * -1",
                "node.name == 'a' ? -5 : 0.1"
            })
    void aWeigherThatFailsOrIsNegativeCountsAsZero(String expression) {
        pool.nodes(node("b", 8).metric("ssd", 1));
        pool.policy(Policy.builder().weighers(List.of(new WeigherSpec("mine", 1, expression))))
                .accepted();

        pool.submit(service("web", 1)).expect("start web/0 on b: requested");
    }

    @Test
    void aGroupOrderThatGivesNoNumberOnlyWarns() {
        pool.policy(Policy.builder().groups(List.of(group("physics", 2, false))).groupOrder("group.qouta"))
                .expectWarning("groupOrder group.qouta gives no number for group physics");

        assertThat(pool.engine().groups()).extracting(GroupUse::key).containsOnly(3.40282e38);
    }

    @Test
    void anExpressionMayReadTheName() {
        pool.nodes(node("a").accepts("workload.name.startsWith('db')"));

        pool.submit(service("web", 1), service("db", 1)).expect("start db/0 on a: requested", "wait web: no-node");
    }
}
