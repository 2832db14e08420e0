package dev.berth.ingest.htcondor;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Warnings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The GPUs of a pool's slots, as devices. */
final class Gpus implements Matched {
    private static final String ASSIGNED = "AssignedGPUs";
    private static final String MODEL = "DeviceName";
    private static final String MEMORY = "GlobalMemoryMb";

    /** Tells the cards of a running job's own node from all others. */
    private static final String NODE = "node";

    private static final Pattern UUID = Pattern.compile("(GPU|MIG)-.+");
    private static final Pattern BY_INDEX = Pattern.compile("CUDA(0|[1-9]\\d{0,3})");

    /**
     * One node's GPUs.
     *
     * @param ads its own slot, and then its dynamic ones
     * @param ids by HTCondor's id, Berth's. Empty if each of their number is to be a device
     * @param repeats how often each is offered
     */
    private record OfNode(List<ClassAd> ads, long thousandths, Map<String, String> ids, Multiset<String> repeats) {
        boolean isShared() {
            return repeats.elementSet().size() < repeats.size();
        }

        Stream<String> names() {
            return ids.isEmpty() ? Stream.of("") : ids.keySet().stream();
        }

        /** From the GPU's own record, from what all have in common, or from the attributes of releases before 9.8. */
        String property(String gpu, String name) {
            Stream<String> own = ads.stream()
                    .flatMap(ad -> ad.nested("GPUs_" + gpu.replaceAll("\\W", "_")).stream())
                    .map(it -> it.text(name));
            Stream<String> flat = Stream.of(gpu.isEmpty() ? "GPUs_" : gpu.replaceAll("\\W", "_"), "GPUs_", "CUDA")
                    .map(prefix -> ads.get(0).text(prefix + name));
            return name.equalsIgnoreCase("Id")
                    ? gpu
                    : Stream.concat(own, flat)
                            .filter(text -> !text.isEmpty())
                            .findFirst()
                            .orElse("");
        }
    }

    private final Map<String, OfNode> nodes = new HashMap<>();
    private final Set<String> labelled = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, List<String>> valuesByAttribute = new HashMap<>();

    Gpus() {
        labelled.addAll(List.of(MODEL, MEMORY, "Capability", "MaxSupportedVersion"));
    }

    /** {@code ads} are the node's own slot, and then its dynamic ones. */
    void add(String node, List<ClassAd> ads, long thousandths) {
        List<String> listed = ads.get(0).words(ASSIGNED);
        List<String> names = Stream.concat(
                        listed.stream(),
                        ads.stream()
                                .skip(1)
                                .flatMap(ad -> ad.words(ASSIGNED).stream())
                                .filter(name -> !listed.contains(name)))
                .toList();
        Map<String, String> ids = new LinkedHashMap<>();
        // Booked by card, a job that has several shares might no longer fit where it runs.
        boolean apart = Set.copyOf(names).size() < names.size()
                && ads.stream()
                        .anyMatch(
                                ad -> Slots.isClaimed(ad) && ad.words(ASSIGNED).size() > 1);
        if (names.size() * 1000L >= thousandths && !apart) {
            boolean byIndex = names.stream().allMatch(BY_INDEX.asMatchPredicate());
            names.forEach(
                    name -> ids.putIfAbsent(name, Cards.COUNT + (byIndex ? name.replace("CUDA", "") : ids.size())));
        }
        if (thousandths > 0 || !ids.isEmpty()) {
            nodes.put(node, new OfNode(ads, thousandths, ids, HashMultiset.create(names)));
        }
    }

    /** HTCondor's ids of a node's GPUs, each as often as it is offered. Empty if it names none. */
    Multiset<String> offered(String node) {
        OfNode own = nodes.get(node);
        return own == null ? HashMultiset.create() : own.repeats();
    }

    @Override
    public String label(String attribute) {
        labelled.add(attribute);
        return attribute.equalsIgnoreCase(MODEL)
                ? Cards.MODEL
                : labelled.stream()
                        .filter(attribute::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow();
    }

    @Override
    public List<String> values(String attribute) {
        return valuesByAttribute.computeIfAbsent(
                attribute,
                key -> nodes.values().stream()
                        .flatMap(node -> node.names().map(gpu -> node.property(gpu, key)))
                        .distinct()
                        .sorted()
                        .toList());
    }

    /**
     * The {@code requireDevice} of a job. One that runs keeps the cards that it has, and what it asks for counts on other nodes.
     *
     * @param node null unless it runs
     */
    Map<String, String> required(Optional<NodeCondition> asked, @Nullable String node, List<String> assigned) {
        OfNode own = nodes.get(node);
        String wanted = asked.map(NodeCondition::celForDevices).orElse(null);
        if (node == null || own == null) {
            return wanted == null ? Map.of() : Map.of(Cards.COUNT, wanted);
        }
        String here = "device.labels['" + NODE + "'] == " + NodeCondition.quote(node);
        if (assigned.isEmpty()
                || !own.ids().keySet().containsAll(assigned)
                || assigned.containsAll(own.ids().keySet())) {
            return wanted == null
                    ? Map.of()
                    : Map.of(Cards.COUNT, "'" + NODE + "' in device.labels && " + here + " || " + wanted);
        }
        String ids = assigned.stream()
                .distinct()
                .map(own.ids()::get)
                .map(NodeCondition::quote)
                .collect(Collectors.joining(", "));
        return Map.of(
                Cards.COUNT,
                "'" + NODE + "' in device.labels && " + here + " ? device.id in [" + ids + "] : "
                        + (wanted == null ? "true" : wanted));
    }

    /** Call it after the jobs have asked for their labels. */
    List<DeviceSpec> devices(String node, Warnings warnings) {
        OfNode own = nodes.get(node);
        if (own == null) {
            return List.of();
        }
        if (own.ids().isEmpty()) {
            if (own.isShared()) {
                warnings.add(node, "a job has several shares of GPUs, so each share is a device");
            }
            return Cards.alike(
                    device(node, own, "", false, warnings),
                    Cards.COUNT,
                    own.thousandths(),
                    cause -> warnings.add(node, cause));
        }
        List<String> offline = own.ads().get(0).words("OfflineGPUs");
        Set<String> claimed = own.ads().stream()
                .filter(Slots::isClaimed)
                .flatMap(ad -> ad.words(ASSIGNED).stream())
                .collect(Collectors.toSet());
        if (offline.stream().anyMatch(claimed::contains)) {
            warnings.add(
                    node,
                    "a GPU that is offline still has a job, so it is not marked as broken; brokenDevices does that");
        }
        return own.names()
                .map(gpu -> device(node, own, gpu, offline.contains(gpu) && !claimed.contains(gpu), warnings))
                .toList();
    }

    private DeviceSpec device(String node, OfNode own, String gpu, boolean broken, Warnings warnings) {
        Map<String, String> labels = new TreeMap<>(Map.of(NODE, node));
        List.copyOf(labelled).forEach(attribute -> labels.put(label(attribute), own.property(gpu, attribute)));
        labels.put(Cards.UUID, UUID.matcher(gpu).matches() ? gpu : "");
        labels.values().removeIf(String::isEmpty);
        int repeats = Math.max(1, own.repeats().count(gpu));
        Map<String, Long> capacity = new TreeMap<>(Map.of(Cards.COUNT, repeats * 1000L));
        // Of a card that is offered several times, it may be the whole or a part.
        Double memoryMiB = own.isShared() ? null : Doubles.tryParse(own.property(gpu, MEMORY));
        if (memoryMiB != null && memoryMiB >= 1 && memoryMiB < 1e8) {
            capacity.put(Cards.MEMORY, (memoryMiB.longValue() << 20) * 1000);
        } else if (!own.isShared() && !own.property(gpu, MEMORY).isEmpty()) {
            warnings.add(node, ClassAd.leftOut("GPUs' " + MEMORY));
        }
        return new DeviceSpec(own.ids().getOrDefault(gpu, Cards.COUNT), null, new Amounts(capacity), labels, broken);
    }
}
