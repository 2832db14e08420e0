package dev.berth.streams.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SourceResolverTest {
    @Test
    void theIdIsLookedUpAtFirstAndWhenOffsetsGoBack() {
        Iterator<String> ids = List.of("old", "new").iterator();
        SourceResolver sources = new SourceResolver(topic -> ids.next());

        assertThat(LongStream.of(5, 6, 9, 0, 1)
                        .mapToObj(offset -> sources.of("t", 0, offset).getTopicId()))
                .containsExactly("old", "old", "old", "new", "new");
    }
}
