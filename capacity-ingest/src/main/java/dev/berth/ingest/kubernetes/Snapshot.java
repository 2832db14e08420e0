package dev.berth.ingest.kubernetes;

import com.google.common.primitives.Longs;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The nodes, pods and DaemonSets of all files and folders, each once. */
final class Snapshot {
    private record Key(Item.Kind kind, String name) {}

    private final Map<Key, Item> items = new LinkedHashMap<>();
    private final Warnings warnings;

    Snapshot(List<Source> sources, Warnings warnings) {
        this.warnings = warnings;
        for (Source source : sources) {
            if (source.isFolder()) {
                addFolder(Bundle.read(Path.of(source.name()), warnings));
            } else {
                addFile(source);
            }
        }
    }

    List<Item> all(Item.Kind kind) {
        return items.values().stream().filter(item -> item.kind() == kind).toList();
    }

    private void addFile(Source source) {
        Contents contents = new Contents(source);
        if (contents.hasStrays()) {
            throw source.error("it holds something without a kind or a name. " + Documents.ADVICE);
        }
        if (contents.saysNothing()) {
            warnings.add(source.name(), "it is empty");
        }
        warnOfOtherKinds(contents);
        contents.items().forEach(this::add);
    }

    /** A bundle may have copies of the files that pods were made from, such as a kubelet's static ones. */
    private void addFolder(List<Contents> files) {
        files.forEach(this::warnOfOtherKinds);
        List<Item> all = files.stream().flatMap(file -> file.items().stream()).toList();
        boolean collected = all.stream().anyMatch(item -> item.kind() == Item.Kind.POD && item.hasUid());
        for (Item item : all) {
            if (collected && !item.hasUid() && item.json().path("status").isEmpty()) {
                warnings.add(item.file(), "a manifest, with no uid and no status, is left out");
            } else {
                add(item);
            }
        }
    }

    private void warnOfOtherKinds(Contents contents) {
        for (String kind : contents.otherKinds()) {
            warnings.add(
                    kind,
                    kind.equals("ResourceSlice")
                            ? "the devices of dynamic resource allocation are left out"
                            : "what is neither a node, a pod nor a DaemonSet is left out");
        }
    }

    private void add(Item item) {
        items.merge(new Key(item.kind(), item.name()), item, this::newer);
    }

    private Item newer(Item first, Item second) {
        Long one = Longs.tryParse(first.text("/metadata/resourceVersion"));
        Long other = Longs.tryParse(second.text("/metadata/resourceVersion"));
        if (one != null && other != null) {
            if (!first.text("/metadata/uid").equals(second.text("/metadata/uid"))) {
                warnings.add(
                        first.name(),
                        "two objects have this name, and the newer is taken; are the files of one cluster?");
            }
            return other > one ? second : first;
        }
        // By text, since a number in JSON is text in YAML.
        if (Stream.of("/spec", "/status", "/metadata/labels")
                .allMatch(part -> first.json()
                        .at(part)
                        .equals(
                                (a, b) -> a.isValueNode() && a.asText().equals(b.asText()) ? 0 : a.equals(b) ? 0 : 1,
                                second.json().at(part)))) {
            return first;
        }
        throw second.error("it is listed twice, and differs in " + first.file()
                + ", with no resourceVersion to tell which is newer. Take one out.");
    }
}
