package dev.berth.ingest.kubernetes;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes devices of what device plugins advertise, by the labels of NVIDIA's feature discovery. Each resource stays its own dimension. */
final class GpuResources {
    private static final Pattern CARDS =
            Pattern.compile("(nvidia\\.com/(gpu|mig-[^/]+)|amd\\.com/gpu|gpu\\.intel\\.com/(i915|xe))(\\.shared)?");
    private static final String SHARED = ".shared";

    private GpuResources() {}

    /** {@code pods} are those on the node. */
    static List<DeviceSpec> of(Item node, Map<String, Long> allocatable, List<Item> pods, Warnings warnings) {
        Map<String, Long> resources = new TreeMap<>(Maps.filterEntries(
                allocatable,
                it -> it.getValue() > 0 && CARDS.matcher(it.getKey()).matches()));
        Map<String, String> labels = node.labels();
        // Devices that share a dimension are of one kind, so only one resource has the plain id and the memory.
        String main = resources.keySet().stream()
                .filter(name -> !name.contains("/mig-"))
                .findFirst()
                .orElse("");
        List<DeviceSpec> cards = new ArrayList<>();
        resources.forEach((resource, amount) -> {
            String prefix = resource.replace(SHARED, "") + ".";
            // Where replicas are renamed, what is left under the old name is not shared.
            long replicas =
                    resources.containsKey(resource + SHARED) ? 1 : Math.max(1, number(labels.get(prefix + "replicas")));
            // Booked by card, the pods might no longer fit where they run.
            boolean apart = replicas > 1
                    && pods.stream().anyMatch(pod -> new Requests(pod).total().of(resource) > 1000);
            if (apart) {
                warnings.add(
                        node.name(),
                        "a pod has several replicas, which may be of different cards, so each replica is a device");
            }
            Map<String, Long> each = new TreeMap<>(Map.of(resource, apart ? 1000 : replicas * 1000));
            long memoryMiB = number(labels.get(prefix + "memory"));
            if (memoryMiB > 0 && resource.equals(main) && !apart) {
                each.put(Cards.MEMORY, (memoryMiB << 20) * 1000);
            }
            String model = labels.get(prefix + "product");
            DeviceSpec card = new DeviceSpec(
                    resource.equals(main)
                            ? Cards.COUNT
                            : Ascii.truncate(resource.replace("nvidia.com/", ""), 50, "") + "-",
                    null,
                    new Amounts(each),
                    model == null ? Map.of() : Map.of(Cards.MODEL, model),
                    false);
            cards.addAll(Cards.alike(card, resource, amount, cause -> warnings.add(node.name(), cause)));
        });
        return cards;
    }

    /** 0 for what is missing or no number. */
    private static long number(@Nullable String label) {
        return label != null && label.strip().matches("\\d{1,8}") ? Long.parseLong(label.strip()) : 0;
    }
}
