package dev.berth.agent.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.berth.agent.state.Copy;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoticeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b:PROMOTED c:UNPROMOTED | b:UNPROMOTED c:PROMOTED | pre DEMOTE b, post DEMOTE b, pre PROMOTE c, post PROMOTE c
            b:PROMOTED              | b:DEMOTING              | pre DEMOTE b
            b:PROMOTED              | b:PROMOTING             | ''
            b:PROMOTED              | b:STOPPING:lost         | ''
            b:PROMOTED              | ''                      | pre DEMOTE b, post DEMOTE b, pre STOP b, post STOP b
            ''                      | b:UNPROMOTED c:PROMOTED | pre START bc, post START bc, pre PROMOTE c, post PROMOTE c
            b:UNPROMOTED            | b:STARTING              | pre STOP b, post STOP b, pre START b
            b:STARTING              | ''                      | pre STOP b, post STOP b
            ''                      | a:PROMOTED              | ''
            """)
    void aCopyIsToldEveryStepBetweenTwoViews(String before, String after, String notices) {
        assertThat(String.join(", ", told(peers(before), peers(after)))).isEqualTo(notices);
    }

    @Test
    void everyChangeIsToldInAFewNotices() {
        for (State before : State.values()) {
            for (State after : State.values()) {
                assertThat(told(peers("b:" + before), peers("b:" + after))).hasSizeLessThanOrEqualTo(6);
            }
        }
    }

    private static List<String> told(List<Peer> before, List<Peer> after) {
        Copy copy = Copy.starting(Order.Start.builder(new Instance("db", 0), 1).build())
                .toldOf(before);
        List<String> told = new ArrayList<>();
        for (Optional<Notice> next = Notice.next(copy, after);
                next.isPresent() && told.size() < 20;
                next = Notice.next(copy, after)) {
            Notice notice = next.get();
            told.add((notice.done() ? "post " : "pre ") + notice.operation() + " "
                    + notice.subjects().stream().map(Peer::node).collect(Collectors.joining()));
            copy = copy.toldOf(notice.after());
        }
        return told;
    }

    /** The instance on a is 0, and is the one that is told. */
    private static List<Peer> peers(String text) {
        return Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(text)
                .map(Splitter.on(':')::splitToList)
                .map(it -> new Peer(it.get(0).charAt(0) - 'a', it.get(0), State.valueOf(it.get(1)), it.size() > 2))
                .toList();
    }
}
