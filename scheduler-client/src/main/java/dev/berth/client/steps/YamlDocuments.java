package dev.berth.client.steps;

import dev.berth.core.model.Limits;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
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

/** Turns a YAML stream into one tree for each document. An alias shares its anchor's tree, and is never copied. */
final class YamlDocuments {
    /** Well above any request within the limit, and low enough to be read in seconds. */
    static final long MAX_WEIGHT = 4L * Limits.REQUEST_BYTES;

    private static final int MAX_DEPTH = 32;
    private static final String STANDARD_TAGS = "tag:yaml.org,2002:";
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    // The parser copies its window at each refill, so a small buffer makes a long scalar quadratic.
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setBufferSize(1 << 20)
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();

    private final String file;
    private final StreamReader reader;
    private final Parser parser;
    private final Map<String, Tree> anchors = new HashMap<>();
    private final OddSpaces oddSpaces = new OddSpaces();
    private long built;
    private long charsRead;
    private int documentLine = 1;
    private boolean secret;

    YamlDocuments(String file, InputStream in) {
        this.file = file;
        this.reader = new StreamReader(SETTINGS, new Metered(new JsonIndentation(new YamlUnicodeReader(in))));
        this.parser = new ParserImpl(SETTINGS, reader);
    }

    /** For a file of which no error may quote a part. */
    static YamlDocuments withSecrets(String file, InputStream in) {
        YamlDocuments documents = new YamlDocuments(file, in);
        documents.secret = true;
        return documents;
    }

    /** The next document that is not empty, or null after the last. */
    @Nullable
    Tree next() {
        try {
            while (parser.hasNext()) {
                Event event = parser.next();
                if (event.getEventId() == Event.ID.DocumentStart) {
                    documentLine = line(event.getStartMark());
                    charsRead = 0;
                    anchors.clear();
                    built = 0;
                    Tree document = value(0);
                    if (!(document instanceof Tree.Null)) {
                        return document;
                    }
                }
            }
            return null;
        } catch (MarkedYamlEngineException e) {
            int line = line(e.getProblemMark());
            int begun = e.getContextMark().isPresent() ? line(e.getContextMark()) : line;
            String context = begun == line ? "" : " (" + e.getContext() + " from line " + begun + ")";
            String hint = e.getProblem().contains("<document start>") ? ". Put a line of --- between steps" : "";
            throw error(
                    line,
                    "not valid YAML: " + e.getProblem().strip() + context + hint,
                    oddSpaces.hint(documentLine, line));
        } catch (ReaderException e) {
            throw new StepFileException(String.format(
                    Locale.ROOT,
                    "%s: character %d is U+%04X, which YAML does not allow. Is this a text file in UTF-8?",
                    file,
                    e.getPosition() + 1,
                    e.getCodePoint()));
        } catch (YamlEngineException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw new StepFileException(file + ": not UTF-8 text. Save it as UTF-8.");
            }
            if (e.getCause() instanceof IOException cause) {
                throw new StepFileException("cannot read " + file + ": " + cause.getMessage());
            }
            throw error(reader.getLine() + 1, "not valid YAML: " + e.getMessage());
        } catch (NumberFormatException e) {
            throw error(reader.getLine() + 1, "not valid YAML: an escape names no character");
        }
    }

    private Tree value(int depth) {
        NodeEvent event = (NodeEvent) parser.next();
        int line = line(event.getStartMark());
        if (depth > MAX_DEPTH) {
            throw error(line, "values nest more than " + MAX_DEPTH + " deep, which no step needs");
        }
        spend(line, Tree.VALUE_WEIGHT);
        if (event instanceof AliasEvent alias) {
            String name = alias.getAlias().getValue();
            Tree anchored = anchors.get(name);
            if (anchored == null) {
                throw error(line, "*" + name + " has no complete &" + name + " before it in the same step");
            }
            return anchored;
        }
        Tree tree;
        Optional<String> tag;
        if (event instanceof ScalarEvent scalar) {
            tag = scalar.getTag();
            tree = scalar(scalar, line);
        } else {
            CollectionStartEvent start = (CollectionStartEvent) event;
            tag = start.getTag();
            tree = start instanceof MappingStartEvent ? mapping(line, start.isFlow(), depth) : sequence(line, depth);
        }
        if (tag.isPresent() && !tag.get().startsWith(STANDARD_TAGS)) {
            tree = new Tree.Flaw(
                    line, "YAML reads " + tag.get() + " as a tag. Put quotes around a value that begins with !");
        }
        if (event.getAnchor().isPresent()) {
            anchors.put(event.getAnchor().get().getValue(), tree);
        }
        return tree;
    }

    private Tree scalar(ScalarEvent event, int line) {
        String text = event.getValue();
        spend(line, text.length());
        Optional<String> misplaced = event.isPlain() ? oddSpaces.inPlain(text) : Optional.empty();
        if (misplaced.isPresent() && secret) {
            throw new StepFileException(file + ":" + line + ": " + misplaced.get());
        } else if (misplaced.isPresent()) {
            return new Tree.Flaw(line, misplaced.get());
        }
        boolean isNull = event.getTag()
                .map(tag -> tag.equals(STANDARD_TAGS + "null"))
                .orElse(event.isPlain() && NULLS.contains(text));
        return isNull ? new Tree.Null(line, !text.isEmpty()) : new Tree.Scalar(line, text);
    }

    private Tree sequence(int line, int depth) {
        List<Tree> items = new ArrayList<>();
        long weight = Tree.VALUE_WEIGHT;
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            Tree item = value(depth + 1);
            items.add(item);
            weight = heavier(weight, item.weight());
        }
        parser.next();
        return new Tree.Sequence(line, weight, items);
    }

    private Tree mapping(int line, boolean inBraces, int depth) {
        Map<String, Tree.Member> members = new LinkedHashMap<>();
        List<Tree.Flaw> flaws = new ArrayList<>();
        boolean merges = false;
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            // In quotes, << is a key like any other.
            merges |= parser.peekEvent() instanceof ScalarEvent next
                    && next.isPlain()
                    && next.getValue().equals("<<");
            Tree key = value(depth + 1);
            Tree value = value(depth + 1);
            if (!(key instanceof Tree.Scalar name)) {
                flaws.add(
                        key instanceof Tree.Flaw flaw
                                ? flaw
                                : new Tree.Flaw(key.line(), "a key must be text. Put quotes around it"));
                continue;
            }
            Tree.Member first = members.putIfAbsent(name.text(), new Tree.Member(key.line(), value));
            if (first != null) {
                flaws.add(new Tree.Flaw(
                        key.line(),
                        "duplicate key " + YamlValue.quote(name.text()) + ", first on line " + first.line()));
            } else if (inBraces && value instanceof Tree.Null nothing && !nothing.written()) {
                // Else {cpu:4} and {cpu: 1,5} would pass, as deleting the keys "cpu:4" and "5".
                flaws.add(new Tree.Flaw(
                        key.line(),
                        YamlValue.quote(name.text()) + " has no value. Inside {...} a colon needs a space after it,"
                                + " and a comma ends a value"));
            }
        }
        parser.next();
        Tree.Member merged = merges ? members.remove("<<") : null;
        if (merged != null) {
            merge(merged, members, flaws);
        }
        long weight = Tree.VALUE_WEIGHT;
        for (Map.Entry<String, Tree.Member> member : members.entrySet()) {
            weight = heavier(
                    weight, member.getKey().length() + member.getValue().value().weight());
        }
        return new Tree.Mapping(line, weight, members, flaws.isEmpty() ? null : flaws.get(0));
    }

    private void merge(Tree.Member merged, Map<String, Tree.Member> members, List<Tree.Flaw> flaws) {
        for (Tree source : merged.value() instanceof Tree.Sequence many ? many.items() : List.of(merged.value())) {
            if (source instanceof Tree.Mapping mapping) {
                spend(merged.line(), (1L + mapping.members().size()) * Tree.VALUE_WEIGHT);
                mapping.members().forEach(members::putIfAbsent);
                if (mapping.flaw() != null) {
                    flaws.add(mapping.flaw());
                }
            } else {
                flaws.add(new Tree.Flaw(merged.line(), "<< merges only a map or a list of maps"));
                return;
            }
        }
    }

    /** Stops growing past the limit, so that aliases of aliases cannot overflow it. */
    private static long heavier(long weight, long more) {
        return Math.min(weight + more, MAX_WEIGHT + 1);
    }

    private void spend(int line, long weight) {
        built += weight;
        if (built > MAX_WEIGHT) {
            throw error(line, StepReader.TOO_LARGE);
        }
    }

    private StepFileException error(int line, String problem) {
        return error(line, problem, "");
    }

    /** The hint quotes nothing of the file. */
    private StepFileException error(int line, String problem, String hint) {
        return new StepFileException(file + ":" + line + ": "
                + (secret
                        ? "not valid YAML. Indent with plain spaces, check the brackets, and put quotes around a value with punctuation in it"
                        : problem)
                + hint);
    }

    private static int line(Optional<Mark> mark) {
        return mark.isPresent() ? mark.get().getLine() + 1 : 1;
    }

    /** Stops an endless scalar, which the parser would read whole before anything could weigh it. */
    private final class Metered extends FilterReader {
        Metered(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            charsRead += count;
            oddSpaces.scan(buffer, offset, count);
            if (charsRead > MAX_WEIGHT) {
                throw error(documentLine, StepReader.TOO_LARGE);
            }
            return count;
        }
    }
}
