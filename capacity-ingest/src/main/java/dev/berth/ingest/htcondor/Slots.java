package dev.berth.ingest.htcondor;

import com.google.common.base.Splitter;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.Warnings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pool's slots. Each is a node, except that a dynamic slot is a part of its parent, and a backfill slot is its primary slots again. */
final class Slots implements Matched {
    private static final List<String> USUAL_LABELS = List.of("Machine", "Arch", "OpSys", "OpSysAndVer");
    private static final String BACKFILL = "BackfillSlot";

    private final Map<String, ClassAd> byName = new LinkedHashMap<>();
    private final Map<String, List<ClassAd>> primariesOfStartd;
    private final Map<String, Long> nodesOfMachine;
    private final Map<String, AdValue> commonValues = new HashMap<>();
    private final Set<String> labelled = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, List<String>> valuesByAttribute = new HashMap<>();
    private final Gpus gpus = new Gpus();
    private final Warnings warnings;

    Slots(List<ClassAd> ads, Warnings warnings) {
        this.warnings = warnings;
        for (ClassAd ad : ads) {
            if (!ad.text("SlotType").matches("(?i)|Static|Partitionable|Dynamic")) {
                throw ad.error("slot " + ad.text("Name") + " has the SlotType \"" + ad.text("SlotType")
                        + "\", which must be Static, Partitionable or Dynamic.");
            }
            if (byName.put(ad.text("Name"), ad) != null) {
                throw ad.error("slot " + ad.text("Name") + " is listed twice. Give each file once.");
            }
        }
        labelled.addAll(USUAL_LABELS);
        primariesOfStartd = ads.stream()
                .filter(slot -> !isDynamic(slot) && !slot.isTrue(BACKFILL))
                .collect(Collectors.groupingBy(Slots::startd));
        nodesOfMachine = wholes().collect(Collectors.groupingBy(slot -> slot.text("Machine"), Collectors.counting()));
        for (ClassAd slot : ads) {
            String name = slot.text("Name");
            if (node(name).isEmpty() && !isBackfill(name)) {
                warnings.add(name, "its partitionable slot is not listed, so it is left out");
            } else if (!isDynamic(slot) && isBackfill(name)) {
                warnings.add(name, "a backfill slot is its machine's hardware again, so it is no node of its own");
            }
        }
        Map<Optional<String>, List<ClassAd>> parts =
                ads.stream().filter(Slots::isDynamic).collect(Collectors.groupingBy(slot -> node(slot.text("Name"))));
        wholes().forEach(slot -> gpus.add(
                nodeName(slot),
                Stream.concat(Stream.of(slot), parts.getOrDefault(Optional.of(nodeName(slot)), List.of()).stream())
                        .toList(),
                size(slot).of(Cards.COUNT)));
    }

    Gpus gpus() {
        return gpus;
    }

    List<String> assignedGpus(String slotName) {
        ClassAd slot = byName.get(slotName);
        return slot == null || isPartitionable(slot) ? List.of() : slot.words("AssignedGPUs");
    }

    /** The node that a slot is, or is a part of. Empty for a {@linkplain #isBackfill backfill slot}. */
    Optional<String> node(String slotName) {
        return whole(slotName).filter(this::isNode).map(this::nodeName);
    }

    /** Whether it is, or is a part of, a backfill slot whose primary slots are listed. */
    boolean isBackfill(String slotName) {
        return !beneath(slotName).isEmpty();
    }

    /** The sizes, by name, of the nodes whose hardware a backfill slot offers again. */
    Map<String, Amounts> beneath(String slotName) {
        Map<String, Amounts> sizes = new LinkedHashMap<>();
        whole(slotName)
                .or(() -> Optional.ofNullable(byName.get(slotName)))
                .filter(slot -> slot.isTrue(BACKFILL))
                .map(slot -> primariesOfStartd.get(startd(slot)))
                .ifPresent(primaries -> primaries.forEach(slot -> sizes.put(nodeName(slot), size(slot))));
        return sizes;
    }

    /** What a job sees of whichever slot it is matched with: unknown, unless the slots agree. */
    AdValue common(String attribute) {
        return commonValues.computeIfAbsent(attribute, key -> {
            // A claimed slot also has attributes of its job, such as MemoryUsage.
            List<AdValue> values = wholes().filter(slot -> !isClaimed(slot))
                    .map(slot -> new Evaluator(slot, name -> AdValue.Missing.UNKNOWN).attribute(key))
                    .distinct()
                    .limit(2)
                    .toList();
            return values.size() > 1
                    ? AdValue.Missing.UNKNOWN
                    : values.stream().findFirst().orElse(AdValue.Missing.UNDEFINED);
        });
    }

    private Optional<ClassAd> whole(String slotName) {
        return Optional.ofNullable(byName.get(slotName.replaceFirst("^([^@]*)_\\d+@", "$1@")))
                .filter(slot -> !isDynamic(slot))
                .or(() -> Optional.ofNullable(byName.get(slotName)).filter(slot -> !isDynamic(slot)));
    }

    /** What a claim on this slot takes: all of it, unless it is partitionable. */
    Optional<Amounts> claim(String slotName) {
        return Optional.ofNullable(byName.get(slotName))
                .filter(slot -> !isPartitionable(slot))
                .map(this::size);
    }

    List<ClassAd> claimed() {
        return byName.values().stream().filter(Slots::isClaimed).toList();
    }

    static boolean isClaimed(ClassAd slot) {
        return !isPartitionable(slot) && slot.text("State").matches("(?i)Claimed|Preempting");
    }

    @Override
    public String label(String attribute) {
        labelled.add(attribute);
        return labelled.stream().filter(attribute::equalsIgnoreCase).findFirst().orElseThrow();
    }

    @Override
    public List<String> values(String attribute) {
        return valuesByAttribute.computeIfAbsent(
                attribute,
                key -> wholes().map(slot -> slot.text(key)).distinct().toList());
    }

    /** Call it after the jobs have asked for their labels. */
    List<ImportedNode> nodes() {
        return wholes().map(this::toNode).toList();
    }

    private ImportedNode toNode(ClassAd slot) {
        String name = nodeName(slot);
        Map<String, String> labels = new TreeMap<>();
        labelled.stream()
                .filter(attribute -> !slot.text(attribute).isEmpty())
                .forEach(attribute -> labels.put(attribute, slot.text(attribute)));
        if (slot.expression("Start").isPresent()) {
            warnings.add(name, "its START expression is left out, so it takes any job");
        }
        if (!isPartitionable(slot)) {
            warnings.add(name, "a static slot becomes a node, which several small jobs may share");
        }
        boolean closed = slot.text("State").matches("(?i)Owner|Drained")
                || slot.isTrue("Draining")
                || slot.isTrue("Offline")
                || slot.text("Start").equalsIgnoreCase("false");
        return ImportedNode.of(name, size(slot), labels, closed ? NodeMode.CORDON : NodeMode.ACTIVE)
                .withCards(gpus.devices(name, warnings), warnings);
    }

    private String nodeName(ClassAd slot) {
        String machine = slot.text("Machine");
        return !machine.isEmpty() && nodesOfMachine.getOrDefault(machine, 0L) == 1 ? machine : slot.text("Name");
    }

    /** A partitionable slot's Cpus and Memory are only what is free. */
    private Amounts size(ClassAd slot) {
        Map<String, Long> size = new TreeMap<>();
        for (String resource : Splitter.onPattern("[ ,]")
                .omitEmptyStrings()
                .split("Cpus Memory Disk GPUs " + slot.text("MachineResources"))) {
            String attribute = (isPartitionable(slot) ? "TotalSlot" : "") + resource;
            Optional<Long> amount = slot.amount(attribute, resource);
            if (amount.isEmpty() && (resource.equals("Cpus") || resource.equals("Memory"))) {
                throw slot.error("slot " + slot.text("Name") + " has no number for " + attribute
                        + ". Run condor_status -json without -attributes.");
            }
            if (slot.has(attribute) && !resource.equalsIgnoreCase("Swap")) {
                amount.ifPresentOrElse(
                        given -> size.put(ClassAd.dimension(resource), given),
                        () -> warnings.add(slot.text("Name"), ClassAd.leftOut(attribute)));
            }
        }
        return new Amounts(size);
    }

    private Stream<ClassAd> wholes() {
        return byName.values().stream().filter(this::isNode);
    }

    /** Where no primary slot is listed, the backfill slot is all that tells of the hardware. */
    private boolean isNode(ClassAd slot) {
        return !isDynamic(slot) && !(slot.isTrue(BACKFILL) && primariesOfStartd.containsKey(startd(slot)));
    }

    /** One machine may run several, as with glideins. */
    private static String startd(ClassAd slot) {
        String name = slot.text("Name");
        return name.contains("@") ? name.substring(name.indexOf('@') + 1) : slot.text("Machine");
    }

    private static boolean isDynamic(ClassAd slot) {
        return slot.isTrue("DynamicSlot") || slot.text("SlotType").equalsIgnoreCase("Dynamic");
    }

    private static boolean isPartitionable(ClassAd slot) {
        return slot.isTrue("PartitionableSlot") || slot.text("SlotType").equalsIgnoreCase("Partitionable");
    }
}
