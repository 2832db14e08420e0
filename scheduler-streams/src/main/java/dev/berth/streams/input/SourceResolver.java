package dev.berth.streams.input;

import dev.berth.schemas.avro.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Says where one task's records were read. Kafka does not tell a consumer a topic's id, so it is looked up. */
final class SourceResolver {
    private final UnaryOperator<String> topicIds;
    /** A task has one partition of each topic. */
    private final Map<String, Source> latest = new HashMap<>();

    SourceResolver(UnaryOperator<String> topicIds) {
        this.topicIds = topicIds;
    }

    Source of(String topic, int partition, long offset) {
        Source before = latest.get(topic);
        // Offsets go back when a topic is made again.
        String id = before != null && offset > before.getOffset() ? before.getTopicId() : topicIds.apply(topic);
        Source source = new Source(topic, partition, offset, id);
        latest.put(topic, source);
        return source;
    }
}
