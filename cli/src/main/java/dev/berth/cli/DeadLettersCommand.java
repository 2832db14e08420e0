package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.DeadLetterHeaders;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Figures;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dead-letters",
        header = "List the records that the scheduler set aside, and why.",
        description = "These had no pool or sender that could be answered. It lists the latest of every pool, oldest"
                + " first, with times in UTC.")
final class DeadLettersCommand extends Subcommand {
    private static final Comparator<Letter> BY_TIME = Comparator.comparing(Letter::time)
            .thenComparing(Letter::topic, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(Letter::offset, Comparator.nullsFirst(Comparator.naturalOrder()));

    /**
     * The place and the cause are null in a record that no scheduler wrote.
     *
     * @param bytes null for a tombstone
     * @param value only with {@code --values}
     */
    record Letter(
            Instant time,
            @Nullable String topic,
            @Nullable Long partition,
            @Nullable Long offset,
            @Nullable String key,
            @Nullable Integer bytes,
            @Nullable String cause,
            @Nullable String value) {}

    @Option(names = "--last", paramLabel = "N", description = "How many to list at most. Default: 100.")
    int last = 100;

    @Option(names = "--values", description = "Also print each value, in Base64.")
    boolean values;

    @Mixin
    private IgnoredPoolOption pool = new IgnoredPoolOption();

    @Mixin
    private ConnectionOptions options = new ConnectionOptions();

    private long total;

    @Override
    ExitCode run(Terminal terminal) {
        if (last < 1) {
            throw new CommandFailure(ExitCode.USAGE, "--last must be 1 or more.");
        }
        pool.noteIfGiven(terminal, "a dead letter's pool is not known");
        List<Letter> letters = latest(options.connection());
        letters.forEach(json ? terminal::json : letter -> print(terminal, letter));
        if (total > letters.size()) {
            terminal.note(
                    "berth: these are the latest " + letters.size() + " of " + total + ". Raise --last for more.");
        } else if (!json) {
            terminal.print(StyledLine.of(Style.STRONG, Figures.count(total, "dead letter") + "."));
        }
        return ExitCode.DONE;
    }

    private List<Letter> latest(Connection connection) {
        Queue<Letter> latest = new PriorityQueue<>(BY_TIME);
        new TopicSnapshot(connection, connection.topics().deadLetters()).readRecords(record -> {
            total++;
            latest.add(letter(record));
            if (latest.size() > last) {
                latest.remove();
            }
            return true;
        });
        return latest.stream().sorted(BY_TIME).toList();
    }

    private Letter letter(ConsumerRecord<String, byte[]> record) {
        byte[] value = record.value();
        return new Letter(
                Instant.ofEpochMilli(record.timestamp()),
                text(record, DeadLetterHeaders.TOPIC),
                number(record, DeadLetterHeaders.PARTITION),
                number(record, DeadLetterHeaders.OFFSET),
                record.key() == null ? null : Names.printable(record.key()),
                value == null ? null : value.length,
                text(record, DeadLetterHeaders.CAUSE),
                values && value != null ? Base64.getEncoder().encodeToString(value) : null);
    }

    private static void print(Terminal terminal, Letter letter) {
        terminal.paragraph(
                StyledLine.of(Style.FAINT, letter.time().truncatedTo(ChronoUnit.SECONDS) + " "),
                Style.PLAIN,
                (letter.topic() == null ? "" : letter.topic() + "-" + letter.partition() + "@" + letter.offset() + ", ")
                        + (letter.key() == null ? "no key" : "key \"" + letter.key() + "\"") + ", "
                        + (letter.bytes() == null ? "no value" : Figures.count(letter.bytes(), "byte")));
        terminal.paragraph(
                StyledLine.of("  "),
                Style.WARNING,
                Objects.requireNonNullElse(letter.cause(), "No scheduler wrote this."));
        if (letter.value() != null) {
            terminal.print(StyledLine.of("  " + letter.value()));
        }
    }

    private static @Nullable Long number(ConsumerRecord<String, byte[]> record, String name) {
        return Longs.tryParse(String.valueOf(text(record, name)));
    }

    /** The last, since the record keeps its sender's headers too. */
    private static @Nullable String text(ConsumerRecord<String, byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }
}
