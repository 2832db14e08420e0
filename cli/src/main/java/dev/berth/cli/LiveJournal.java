package dev.berth.cli;

import dev.berth.client.live.JournalTopic;
import dev.berth.client.topics.Connection;
import dev.berth.replay.journal.Journal;
import dev.berth.schemas.avro.JournalEntry;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The journal topic, up to where it ended when the command began. */
record LiveJournal(String name, JournalTopic topic) implements Journal {
    static Journal open(Connection connection) {
        return new LiveJournal(connection.topics().journal(), new JournalTopic(connection));
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        topic.read(pool, reader);
    }
}
