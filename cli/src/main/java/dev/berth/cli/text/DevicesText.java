package dev.berth.cli.text;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.DeviceUse;
import dev.berth.core.report.InstanceSummary;
import dev.berth.replay.status.PoolRows.DeviceRow;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who has what of nodes' devices. */
public final class DevicesText {
    private DevicesText() {}

    public static void table(Terminal terminal, List<DeviceRow> rows) {
        ListText.print(
                terminal,
                List.of("node", "device", "state", "used", "labels", "instances"),
                Lists.transform(
                        rows,
                        row -> List.of(
                                row.node(),
                                row.use().id(),
                                state(row),
                                used(row.use()),
                                Joiner.on(',').withKeyValueSeparator('=').join(row.labels()),
                                tenants(row.use()))));
    }

    /** An unused device of a node that takes no work is not to be had. */
    private static String state(DeviceRow row) {
        return Words.of(row.state())
                + (row.nodeState().equals(Words.of(NodeMode.ACTIVE)) ? "" : " (node: " + row.nodeState() + ")");
    }

    private static String used(DeviceUse device) {
        return device.limit().dimensions().stream()
                .map(it -> it + "=" + Figures.roughly((double) device.used().of(it)) + "/"
                        + Figures.roughly((double) device.limit().of(it)))
                .collect(Collectors.joining(","));
    }

    private static String tenants(DeviceUse device) {
        int unnamed = device.instances() - device.tenants().size();
        return Stream.concat(
                        device.tenants().stream().map(it -> tenant(it, device)),
                        Stream.of("+" + unnamed).filter(more -> unnamed > 0))
                .collect(Collectors.joining(", "));
    }

    /** One that has the whole device needs no amounts. */
    private static String tenant(DeviceUse.Tenant it, DeviceUse device) {
        String notes = Stream.of(
                        it.takes().equals(device.limit())
                                ? ""
                                : Figures.amounts(
                                        new Amounts(Maps.filterValues(it.takes().thousandths(), amount -> amount > 0))),
                        it.tenure() == DeviceUse.Tenure.STAYING ? "" : Words.of(it.tenure()))
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining(", "));
        return it.workload() + "/" + it.instance() + (notes.isEmpty() ? "" : " (" + notes + ")");
    }

    /** As in {@code 2 unused, 5 used, 1 broken}. Empty for none. */
    static String counts(List<DeviceUse> devices) {
        Multiset<DeviceUse.State> states = ImmutableSortedMultiset.copyOf(Lists.transform(devices, DeviceUse::state));
        return states.elementSet().stream()
                .map(it -> states.count(it) + " " + Words.of(it))
                .collect(Collectors.joining(", "));
    }

    /** As in {@code a [gpu0, gpu1]}, one for each node. */
    static List<String> byNode(List<InstanceSummary.OnDevices> instances) {
        SetMultimap<String, String> ids = LinkedHashMultimap.create();
        instances.forEach(it -> ids.putAll(it.node(), it.ids()));
        return ids.keySet().stream()
                .map(node -> node + Figures.devices(List.copyOf(ids.get(node))))
                .toList();
    }
}
