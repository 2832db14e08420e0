package dev.berth.core.history;

import dev.berth.core.example.Specs;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.reference.Twins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws cards and cells, and demands that split them badly. */
record RandomDevices(Dice dice) {
    List<DeviceSpec> ofNode() {
        List<DeviceSpec> devices = new ArrayList<>();
        if (dice.percent(55)) {
            devices.add(card("gpu", dice.between(1, 4), dice.percent(50)));
        } else if (dice.percent(50)) {
            IntStream.range(0, dice.between(2, 3))
                    .forEach(number -> devices.add(card("gpu" + number, null, dice.percent(50))));
        }
        if (dice.percent(30)) {
            devices.add(new DeviceSpec("cell", 2, Specs.amounts("cpu", dice.between(2, 3)), Map.of(), false));
        }
        return devices;
    }

    private DeviceSpec card(String id, @Nullable Integer count, boolean big) {
        return new DeviceSpec(
                id,
                count,
                new Amounts(Map.of("gpu", 1000L, "gpuMemory", big ? 8000L : 4000L)),
                dice.percent(90) ? Map.of("model", big ? "big" : "small") : Map.of(),
                count == null && dice.percent(5));
    }

    List<String> broken() {
        return dice.percent(35) ? List.of() : List.of(dice.oneOf(List.of("gpu0", "gpu0", "gpu1", "gpu2", "cell0")));
    }

    Amounts withCards(Amounts plain) {
        Map<String, Long> demand = new TreeMap<>(plain.thousandths());
        if (dice.percent(60)) {
            demand.computeIfPresent("cpu", (cpu, amount) -> Math.min(amount, 500));
        }
        if (dice.percent(95)) {
            demand.put(
                    "gpu", dice.oneOf(List.of(300L, 400L, 500L, 500L, 600L, 700L, 1000L, 1000L, 1500L, 2000L, 3000L)));
        }
        if (dice.percent(25)) {
            demand.put("gpuMemory", 1000L * dice.between(1, 9));
        }
        return new Amounts(demand);
    }

    Map<String, String> conditions() {
        return dice.percent(15, Feature.DEVICES) ? Map.of("gpu", dice.oneOf(Twins.DEVICE_CONDITIONS)) : Map.of();
    }
}
