package dev.berth.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.devstack.RegistryError.Code;
import dev.berth.devstack.SchemaFile.Contents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.Incompatibility;

/** The local registry's subjects and schemas. A schema has one id, however many subjects hold it. */
final class SchemaCatalog {
    record Stored(int id, String guid, String schema) {}

    record Version(String subject, int version, int id, String guid, String schema) {}

    private final SchemaFile file;
    private Contents contents;

    SchemaCatalog(SchemaFile file) {
        this.file = file;
        this.contents = file.read();
    }

    synchronized Version register(String subject, String text) {
        Schema schema = parse(text);
        String canonical = schema.toString();
        List<String> schemas = new ArrayList<>(contents.schemas());
        if (!schemas.contains(canonical)) {
            schemas.add(canonical);
        }
        int id = schemas.indexOf(canonical) + 1;
        List<Integer> ids = new ArrayList<>(contents.subjects().getOrDefault(subject, List.of()));
        if (!ids.contains(id)) {
            for (int version = 1; version <= ids.size(); version++) {
                requireReadable(schema, version(subject, version));
            }
            ids.add(id);
            SortedMap<String, List<Integer>> subjects = new TreeMap<>(contents.subjects());
            subjects.put(subject, ids);
            save(new Contents(schemas, subjects));
        }
        return version(subject, ids.indexOf(id) + 1);
    }

    synchronized Version find(String subject, String text) {
        int index = ids(subject).indexOf(contents.schemas().indexOf(parse(text).toString()) + 1);
        if (index < 0) {
            throw schemaNotFound();
        }
        return version(subject, index + 1);
    }

    synchronized List<String> subjects() {
        return List.copyOf(contents.subjects().keySet());
    }

    synchronized List<Integer> versions(String subject) {
        return IntStream.rangeClosed(1, ids(subject).size()).boxed().toList();
    }

    synchronized Version latest(String subject) {
        return version(subject, ids(subject).size());
    }

    synchronized Version version(String subject, int version) {
        List<Integer> ids = ids(subject);
        if (version > ids.size()) {
            throw new RegistryError(Code.VERSION_NOT_FOUND, "Version " + version + " not found");
        }
        Stored stored = byId(ids.get(version - 1));
        return new Version(subject, version, stored.id(), stored.guid(), stored.schema());
    }

    synchronized Stored byId(long id) {
        if (id < 1 || id > contents.schemas().size()) {
            throw schemaNotFound();
        }
        String text = contents.schemas().get((int) id - 1);
        return new Stored((int) id, UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString(), text);
    }

    synchronized Stored byGuid(String guid) {
        return IntStream.rangeClosed(1, contents.schemas().size())
                .mapToObj(this::byId)
                .filter(stored -> stored.guid().equalsIgnoreCase(guid))
                .findFirst()
                .orElseThrow(SchemaCatalog::schemaNotFound);
    }

    private List<Integer> ids(String subject) {
        List<Integer> ids = contents.subjects().get(subject);
        if (ids == null) {
            throw new RegistryError(Code.SUBJECT_NOT_FOUND, "Subject '" + subject + "' not found");
        }
        return ids;
    }

    private void save(Contents changed) {
        try {
            file.write(changed);
        } catch (IOException e) {
            throw new RegistryError(Code.STORE_FAILED, "The schema could not be saved: " + e.getMessage());
        }
        contents = changed;
    }

    private static void requireReadable(Schema reader, Version earlier) {
        List<Incompatibility> problems = SchemaCompatibility.checkReaderWriterCompatibility(
                        reader, parse(earlier.schema()))
                .getResult()
                .getIncompatibilities();
        if (!problems.isEmpty()) {
            Incompatibility first = problems.get(0);
            throw new RegistryError(
                    Code.INCOMPATIBLE,
                    "The schema cannot read version %s of '%s': %s at %s (%s)"
                            .formatted(
                                    earlier.version(),
                                    earlier.subject(),
                                    first.getType(),
                                    first.getLocation(),
                                    first.getMessage()));
        }
    }

    private static Schema parse(String text) {
        try {
            return new Schema.Parser().parse(text);
        } catch (RuntimeException e) {
            throw new RegistryError(Code.INVALID_SCHEMA, "Invalid Avro schema: " + e.getMessage());
        }
    }

    private static RegistryError schemaNotFound() {
        return new RegistryError(Code.SCHEMA_NOT_FOUND, "Schema not found");
    }
}
