package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.model.Amounts;
import dev.berth.core.report.DeviceUse;
import dev.berth.schemas.avro.DeviceAmount;
import dev.berth.schemas.avro.DeviceTenant;
import dev.berth.schemas.avro.DeviceTenure;
import dev.berth.schemas.avro.StoredDeviceUse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The use of one node's devices, whose amounts name their {@code dimensions} by index. */
record DeviceUseWire(List<String> dimensions) {
    /** Adds to the dimensions those that are new. */
    StoredDeviceUse toAvro(DeviceUse use) {
        return new StoredDeviceUse(
                use.id(),
                use.broken(),
                toAvro(use.limit()),
                toAvro(use.used()),
                use.instances(),
                each(
                        use.tenants(),
                        it -> new DeviceTenant(
                                it.workload(),
                                it.instance(),
                                toAvro(it.takes()),
                                symbol(it.tenure(), DeviceTenure.class))));
    }

    private List<DeviceAmount> toAvro(Amounts amounts) {
        List<DeviceAmount> stored = new ArrayList<>();
        amounts.thousandths().forEach((dimension, amount) -> {
            if (!dimensions.contains(dimension)) {
                dimensions.add(dimension);
            }
            stored.add(new DeviceAmount(dimensions.indexOf(dimension), amount));
        });
        return stored;
    }

    DeviceUse use(StoredDeviceUse avro) {
        return new DeviceUse(
                avro.getId(),
                avro.getBroken(),
                amounts(avro.getLimit()),
                amounts(avro.getUsed()),
                avro.getInstances(),
                each(
                        avro.getTenants(),
                        it -> new DeviceUse.Tenant(
                                it.getWorkload(),
                                it.getInstance(),
                                amounts(it.getTakes()),
                                symbol(it.getTenure(), DeviceUse.Tenure.class))));
    }

    private Amounts amounts(List<DeviceAmount> stored) {
        return new Amounts(stored.stream()
                .collect(Collectors.toMap(it -> dimensions.get(it.getDimension()), DeviceAmount::getAmount)));
    }
}
