package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import dev.berth.core.model.Excerpts;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Reads YAML documents as JSON trees. Scalars stay text, so that {@code no}, {@code 010} and {@code 1.10} are kept as written. */
final class YamlTrees {
    private static final int MAX_DEPTH = 500;
    private static final long MAX_ALIASED_VALUES = 20_000_000;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    /** Text from a web page has them, and YAML takes them for letters. */
    private static final Pattern NO_BREAK = Pattern.compile(Excerpts.ODD_SPACES);

    private static final String ODD_SPACE =
            "there is a no-break space here or just above. Type a plain space in its place";

    private record Anchored(JsonNode tree, long values) {}

    private final Source source;
    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long written;
    private long aliased;

    private YamlTrees(Source source, String text) {
        this.source = source;
        // The parser copies its window at each refill, so a small buffer makes a long scalar quadratic.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(Math.min(text.length() + 2, 1 << 20))
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        // It also overruns a full buffer that ends in the first half of a surrogate pair.
        StringReader reader = new StringReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, length > 1 ? length - 1 : length);
            }
        };
        parser = new ParserImpl(settings, new StreamReader(settings, reader));
    }

    static List<JsonNode> of(Source source, String text) {
        try {
            return new YamlTrees(source, text).documents();
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(Mark::getLine).orElse(0);
            boolean oddSpace =
                    text.lines().limit(line + 1L).skip(Math.max(0, line - 2)).anyMatch(NO_BREAK.asPredicate());
            throw error(
                    source,
                    e.getProblemMark(),
                    oddSpace ? ODD_SPACE : Ascii.truncate(e.getProblem().strip(), 120, "..."));
        } catch (ReaderException e) {
            throw source.error(String.format(
                    Locale.ROOT, "it has the character U+%04X, so it is not JSON or YAML text.", e.getCodePoint()));
        } catch (YamlEngineException | NumberFormatException e) {
            throw source.error("it is not valid YAML.");
        }
    }

    private List<JsonNode> documents() {
        List<JsonNode> documents = new ArrayList<>();
        while (parser.hasNext()) {
            if (parser.next().getEventId() == Event.ID.DocumentStart) {
                anchors.clear();
                documents.add(value(0));
            }
        }
        return documents;
    }

    private JsonNode value(int depth) {
        NodeEvent event = (NodeEvent) parser.next();
        if (depth > MAX_DEPTH) {
            throw error(source, event.getStartMark(), "values nest more than " + MAX_DEPTH + " deep");
        }
        if (event instanceof AliasEvent alias) {
            return resolve(alias);
        }
        long before = written++ + aliased;
        JsonNode tree;
        if (event instanceof ScalarEvent scalar) {
            tree = scalar.isPlain() && scalar.getTag().isEmpty() && NULLS.contains(scalar.getValue())
                    ? NullNode.getInstance()
                    : TextNode.valueOf(scalar.getValue());
        } else {
            tree = event instanceof MappingStartEvent ? mapping(depth) : sequence(depth);
        }
        event.getAnchor()
                .ifPresent(name -> anchors.put(name.getValue(), new Anchored(tree, written + aliased - before)));
        return tree;
    }

    private JsonNode resolve(AliasEvent alias) {
        Anchored anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw error(source, alias.getStartMark(), "a value that begins with * names no anchor before it");
        }
        aliased += anchored.values();
        if (aliased > MAX_ALIASED_VALUES) {
            throw error(
                    source, alias.getStartMark(), "its aliases stand for more than " + MAX_ALIASED_VALUES + " values");
        }
        return anchored.tree();
    }

    private JsonNode sequence(int depth) {
        ArrayNode items = JsonNodeFactory.instance.arrayNode();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(value(depth + 1));
        }
        parser.next();
        return items;
    }

    private JsonNode mapping(int depth) {
        ObjectNode members = JsonNodeFactory.instance.objectNode();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Optional<Mark> place = parser.peekEvent().getStartMark();
            // A large list repeats a few keys millions of times.
            String key = value(depth + 1).asText().intern();
            if (NO_BREAK.matcher(key).lookingAt()) {
                throw error(source, place, ODD_SPACE);
            }
            if (members.replace(key, value(depth + 1)) != null) {
                throw error(
                        source,
                        place,
                        "the key \"" + Excerpts.value(key) + "\" is there twice. Put a line of --- between documents");
            }
        }
        parser.next();
        JsonNode merged = members.remove("<<");
        if (merged != null) {
            (merged.isArray() ? merged : List.of(merged)).forEach(other -> other.forEachEntry(members::putIfAbsent));
        }
        return members;
    }

    private static ImportException error(Source source, Optional<Mark> place, String cause) {
        return source.error(
                place.map(mark -> "line " + (mark.getLine() + 1) + ": ").orElse("") + "not valid YAML: " + cause + ".");
    }
}
