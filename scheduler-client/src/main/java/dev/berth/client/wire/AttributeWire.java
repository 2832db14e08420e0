package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;

import com.google.common.collect.Maps;
import dev.berth.core.model.Attribute;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The attributes of nodes and workloads. */
public final class AttributeWire {
    private AttributeWire() {}

    public static dev.berth.schemas.avro.Attribute toAvro(Attribute it) {
        return new dev.berth.schemas.avro.Attribute(it.node(), it.workload(), it.name(), it.value(), it.forever());
    }

    static List<dev.berth.schemas.avro.Attribute> allToAvro(Collection<Attribute> all) {
        return each(List.copyOf(all), AttributeWire::toAvro);
    }

    public static Attribute attribute(dev.berth.schemas.avro.Attribute it) {
        return new Attribute(it.getNode(), it.getWorkload(), it.getName(), it.getValue(), it.getForever());
    }

    static Map<String, Attribute> byName(List<dev.berth.schemas.avro.Attribute> all) {
        return Maps.uniqueIndex(each(all, AttributeWire::attribute), Attribute::name);
    }
}
