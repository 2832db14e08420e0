package dev.berth.core.explain;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The evidence about a node's devices. A {@code noun} is what they are called, such as card. */
public final class DeviceFindings {
    private static final String TOPIC = "Devices";

    private DeviceFindings() {}

    public enum Basis {
        /** It had them before. */
        KEPT,
        TIGHTEST,
        WHOLE,
        /** Those that come first would have meant a wait. */
        FREE_NOW,
        /** Those that come first would have delayed a holder. */
        BESIDE_HOLDER
    }

    /**
     * The devices of one kind that a placement got.
     *
     * @param open how many had room for a share, or were unused
     * @param free on the first of them, before it came
     */
    public record Taken(List<String> devices, String noun, Basis basis, int open, Amounts free) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            return Figures.some(devices)
                    + switch (basis) {
                        case KEPT -> ", which it had before";
                        case TIGHTEST ->
                            (open == 1 ? ", the only " + noun : ", the tightest of " + open + " " + noun + "s")
                                    + " with room for it (" + Figures.amounts(free) + " free)";
                        case WHOLE ->
                            ", taken whole as no one " + noun + " holds its demand: "
                                    + (open == devices.size() ? "the only" : "the first of " + open) + " unused " + noun
                                    + "s that suit it";
                        case BESIDE_HOLDER -> ", as the " + noun + "s that come first are needed for a hold";
                        case FREE_NOW ->
                            ", as the " + noun + "s that come first were still used by work that was leaving";
                    };
        }
    }

    public enum Standing {
        BROKEN,
        /** By {@code requireDevice}. */
        EXCLUDED,
        TOO_SMALL,
        UNUSED,
        USED
    }

    /** The {@code failure} is why {@code requireDevice} could not be evaluated for it. */
    public record Device(
            String id,
            Standing standing,
            Amounts free,
            List<String> instances,
            @Nullable String failure) {
        /** What follows the id of one such device, or those of {@code several}. */
        String state(boolean several) {
            String is = several ? " are " : " is ";
            boolean full = free.thousandths().values().stream().allMatch(amount -> amount == 0);
            return switch (standing) {
                case BROKEN -> is + "broken";
                case EXCLUDED ->
                    (several ? " do" : " does") + " not pass requireDevice"
                            + (failure == null ? "" : ", which failed: " + failure);
                case TOO_SMALL -> is + "too small";
                case UNUSED -> is + "unused";
                case USED ->
                    full && !instances.isEmpty()
                            ? is + "filled by " + Figures.some(instances)
                            : (several ? " each have " : " has ") + Figures.amounts(free) + " free"
                                    + (instances.isEmpty() ? "" : " beside " + Figures.some(instances));
            };
        }
    }

    /** The devices of a kind that has no room for a demand: the most nearly free ones, and how many {@code more} there are. */
    public record Occupied(String node, List<Device> devices, int more) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            Map<String, List<Device>> alike = devices.stream()
                    .collect(Collectors.groupingBy(it -> it.state(false), LinkedHashMap::new, Collectors.toList()));
            return "on " + node + ", "
                    + alike.values().stream()
                            .map(some -> String.join(", ", Lists.transform(some, Device::id))
                                    + some.get(0).state(some.size() > 1))
                            .collect(Collectors.joining("; "))
                    + (more == 0 ? "" : "; and " + more + " more");
        }
    }

    /** So much is {@code free} on the nodes together, and one instance could have the {@code most} of it. */
    public record Scattered(String dimension, double free, int nodes, double most, boolean whole, String noun)
            implements Finding {
        @Override
        public String topic() {
            return "In total";
        }

        @Override
        public String detail() {
            return Figures.roughly(free * 1000) + " " + dimension + " is free on " + nodes
                    + " allowed nodes, but at most " + Figures.amount(most * 1000)
                    + (whole ? " on the unused " + noun + "s of one node" : " on one " + noun);
        }
    }

    /** An eviction's victims, by the id of each device that they leave. */
    public record Vacated(String node, Map<String, List<String>> victims) implements Finding {
        @Override
        public String topic() {
            return "Freed";
        }

        @Override
        public String detail() {
            ListMultimap<List<String>, String> devices = LinkedListMultimap.create();
            victims.forEach((id, leaving) -> devices.put(leaving, id));
            return Figures.some(devices.keySet().stream()
                            .map(leaving -> Figures.some(devices.get(leaving)) + " (" + Figures.some(leaving) + ")")
                            .toList())
                    + " on " + node + "; room on different devices does not add up, so victims go by device";
        }
    }

    /** It runs on some devices of its node, and has its place on others. */
    public record Changed(String instance, List<String> from, List<String> to) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            return instance + " goes from " + named(from) + " to " + named(to) + ", which takes a stop and a start";
        }

        private static String named(List<String> devices) {
            return devices.isEmpty() ? "no device" : Figures.some(devices);
        }
    }

    /** It has its place on a {@code broken} device or, without one, on too few for its demand. */
    public record Stranded(
            String instance, String node, @Nullable String broken) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            return broken != null
                    ? instance + " is still on " + broken + " of " + node + ", which is broken"
                    : instance + " lacks devices for its demand on " + node + ", and none there has room for it";
        }
    }
}
