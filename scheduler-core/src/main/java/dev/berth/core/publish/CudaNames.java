package dev.berth.core.publish;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.state.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code CUDA_VISIBLE_DEVICES} calls a node's cards. They come from the list that the work was booked on. */
final class CudaNames {
    private static final Pattern UUID = Pattern.compile("(GPU|MIG)-[A-Za-z0-9/-]{1,80}");
    private static final Pattern NUMBERED = Pattern.compile("gpu(0|[1-9][0-9]{0,3})");

    private CudaNames() {}

    /** Of the cards among these devices. Null if the node has no card, so that its work is left to choose. */
    static @Nullable List<String> of(@Nullable Node node, List<String> devices) {
        if (node == null || node.spec().devices().stream().noneMatch(CudaNames::isCard)) {
            return null;
        }
        List<DeviceSpec> cards =
                node.spec().eachDevice().stream().filter(CudaNames::isCard).toList();
        boolean numbered = cards.stream()
                .allMatch(card ->
                        uuid(card) != null || NUMBERED.matcher(card.id()).matches());
        Set<String> given = Set.copyOf(devices);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < cards.size(); i++) {
            DeviceSpec card = cards.get(i);
            if (given.contains(card.id())) {
                names.add(
                        requireNonNullElse(uuid(card), numbered ? card.id().replace("gpu", "") : Integer.toString(i)));
            }
        }
        return names;
    }

    private static boolean isCard(DeviceSpec device) {
        return device.capacity().of("gpu") > 0 || device.capacity().of("nvidia.com/gpu") > 0 || uuid(device) != null;
    }

    private static @Nullable String uuid(DeviceSpec device) {
        String uuid = device.labels().get("uuid");
        return uuid != null && UUID.matcher(uuid).matches() ? uuid : null;
    }
}
