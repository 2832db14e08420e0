package dev.berth.ingest.inventory;

import com.google.common.primitives.Ints;
import dev.berth.core.model.DeviceSpec;
import java.util.List;
import java.util.function.Consumer;

/** What found and imported cards share, so that one workload suits both. */
public final class Cards {
    /** The dimension of which each card has 1, and what ids begin with. */
    public static final String COUNT = "gpu";

    public static final String MEMORY = "gpuMemory";
    public static final String MODEL = "model";
    public static final String UUID = "uuid";

    private Cards() {}

    /**
     * Cards that are alike.
     *
     * @param thousandths of the dimension, on all of them together
     * @return none for 0, and with a warning if that is no whole number of cards
     */
    public static List<DeviceSpec> alike(
            DeviceSpec each, String dimension, long thousandths, Consumer<String> warning) {
        long one = each.capacity().of(dimension);
        if (thousandths % one != 0) {
            warning.accept("its " + dimension + " is no whole number of cards, so it stays one pooled amount");
            return List.of();
        }
        return thousandths == 0
                ? List.of()
                : List.of(new DeviceSpec(
                        each.id(), Ints.saturatedCast(thousandths / one), each.capacity(), each.labels(), false));
    }
}
