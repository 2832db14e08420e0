package dev.berth.ingest.csv;

import com.google.common.base.Splitter;
import dev.berth.client.steps.Quantities;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.csv.Columns.Field;
import dev.berth.ingest.csv.PowerColumn.State;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.Row;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the fields that only a workload has. */
record WorkloadRows(Map<Field, String> fields, @Nullable PowerColumn power, Warnings warnings) {
    WorkloadChange read(Row row, String name, WorkloadSpec.Builder workload) {
        Function<Field, Optional<String>> filled = field -> Optional.ofNullable(fields.get(field))
                .filter(column -> !row.text(column).isEmpty());
        List<String> runningOn = Splitter.onPattern("[,;\\s]")
                .omitEmptyStrings()
                .splitToList(filled.apply(Field.RUNNING_ON).map(row::text).orElse(""));
        int instances = filled.apply(Field.INSTANCES).map(row::whole).orElse(Math.max(1, runningOn.size()));
        if (instances < 0) {
            throw row.error("the number of instances is negative.");
        }
        Duration limit = filled.apply(Field.TIME_LIMIT)
                .map(column -> row.read(column, Quantities::duration))
                .orElse(null);
        if (Duration.ZERO.equals(limit)) {
            throw row.error("its time limit is 0. Leave the cell blank for none.");
        }
        workload.instances(new InstanceCount.Fixed(instances))
                .kind(fields.containsKey(Field.TIME_LIMIT) ? WorkloadKind.JOB : WorkloadKind.SERVICE)
                .timeLimit(limit)
                .notBefore(filled.apply(Field.NOT_BEFORE)
                        .map(column -> row.read(column, Quantities::time))
                        .orElse(null))
                .priority(filled.apply(Field.PRIORITY).map(row::whole).orElse(0))
                .group(filled.apply(Field.GROUP).map(row::text).orElse(null))
                .user(filled.apply(Field.USER).map(row::text).orElse(null));
        State state = power == null ? State.BLANK : state(power, row, name);
        if (state == State.OFF) {
            // An inventory names the host where a machine is registered, though it does not run there.
            return new WorkloadChange(workload.build(), true, List.of());
        }
        // Only a column that was asked for may start again what an operator has stopped.
        return new WorkloadChange(workload.build(), (state == State.ON && isAskedFor()) ? false : null, runningOn);
    }

    private State state(PowerColumn column, Row row, String name) {
        State state = column.state(row);
        String title = column.title();
        if (state == State.UNKNOWN) {
            throw row.error(
                    title,
                    "not clearly running or stopped. Write one of those, or leave the row out with --where"
                            + (isAskedFor()
                                    ? "."
                                    : "; or give another column with --field stopped=COLUMN, or --ignore-power-state."));
        }
        if (column.isSwitch(row) && !column.isSaidToStop()) {
            warnings.add(title, "true is read as " + (column.ifTrue() == State.OFF ? "stopped" : "running"));
        }
        if (state == State.BLANK && !column.isSaidToStop()) {
            warnings.add(name, "its " + title + " is blank, so it is not stopped");
        }
        if (state == State.OFF && !isAskedFor()) {
            warnings.add(
                    name,
                    "by its " + title
                            + " it is not running, so it is imported as stopped; --where would leave it out, and --ignore-power-state start it");
        }
        return state;
    }

    private boolean isAskedFor() {
        return fields.containsKey(Field.STOPPED);
    }
}
