package dev.berth.cli;

import dev.berth.client.live.JournalLength;
import dev.berth.client.live.JournalTopic;
import dev.berth.client.topics.Connection;
import dev.berth.replay.journal.Journal;
import dev.berth.schemas.avro.JournalEntry;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The journal topic, up to where it ended when the command began. */
final class LiveJournal implements Journal {
    private final Connection connection;
    private final JournalTopic topic;
    private final Map<String, Long> lengths = new HashMap<>();

    private LiveJournal(Connection connection) {
        this.connection = connection;
        this.topic = new JournalTopic(connection);
    }

    static Journal open(Connection connection) {
        return new LiveJournal(connection);
    }

    @Override
    public String name() {
        return connection.topics().journal();
    }

    @Override
    public OptionalLong size(@Nullable String pool) {
        return pool == null
                ? OptionalLong.empty()
                : OptionalLong.of(lengths.computeIfAbsent(pool, name -> JournalLength.of(connection, name)));
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        topic.read(pool, reader);
    }
}
