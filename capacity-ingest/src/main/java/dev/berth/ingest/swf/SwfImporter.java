package dev.berth.ingest.swf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimaps;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.StepCutter;
import dev.berth.client.steps.WorkloadTree;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.ImportedSteps;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch system's log, in the Standard Workload Format, into steps that submit each job at its time.
 *
 * @param processors the machine's size, or null for what the header says
 * @param nodes how many share the processors. With several, a job is a gang with an instance for each processor
 * @param users whether jobs keep their users, and so are served by fair share
 * @param groups whether they keep their groups
 */
public record SwfImporter(@Nullable Integer processors, int nodes, boolean users, boolean groups) {
    /** Throws {@link ImportException} for a log that cannot be read, and warns of all that is dropped or cut. */
    public List<ObjectNode> steps(Source source, Warnings warnings) {
        SwfLog log = SwfLog.read(source, warnings);
        if (log.jobs().isEmpty()) {
            throw source.error("it lists no job.");
        }
        int size = size(log, source);
        List<SwfJob> jobs = new ArrayList<>();
        for (SwfJob job : log.jobs()) {
            String flaw = flaw(job, size);
            if (flaw == null) {
                check(job, source, warnings);
                jobs.add(job);
            } else {
                warnings.add(job.name(), "dropped, as " + flaw);
            }
        }
        if (jobs.isEmpty()) {
            SwfJob first = log.jobs().get(0);
            throw source.error("none of its jobs can be replayed. That on line " + first.line() + " is dropped, as "
                    + flaw(first, size) + ".");
        }
        String note = "imported from swf: " + jobs.size() + " of "
                + Figures.count(log.jobs().size(), "job");
        List<ObjectNode> steps = new ArrayList<>(machine(size, note, groupsOf(jobs, source)));
        steps.addAll(submissions(jobs));
        steps.addAll(end(jobs));
        // So that a live pool refuses every step, and gets no node without a host.
        ObjectNode none = new Mapping().put("advance", Duration.ZERO).build();
        steps.forEach(step -> step.putIfAbsent("advance", none.get("advance")));
        return steps;
    }

    private int size(SwfLog log, Source source) {
        int size = processors != null ? processors : log.processors();
        if (size == 0) {
            int widest = log.jobs().stream().mapToInt(SwfJob::processors).max().orElseThrow();
            throw source.error("its header has no MaxProcs or MaxNodes. Give the machine's size with --processors"
                    + (widest > 0 ? "; the widest job has " + widest + "." : "."));
        }
        if (size % nodes != 0) {
            throw source.error(Figures.count(size, "processor") + " cannot be shared evenly by " + nodes
                    + " nodes. Change --nodes or --processors.");
        }
        return size;
    }

    private static @Nullable String flaw(SwfJob job, int size) {
        if (job.runMs() <= 0) {
            return "it has no run time";
        }
        if (job.submitMs() < 0) {
            return "it has no submit time";
        }
        if (job.processors() <= 0) {
            return "it has no processors";
        }
        return job.processors() > size ? "it needs more than the machine's " + Figures.count(size, "processor") : null;
    }

    private void check(SwfJob job, Source source, Warnings warnings) {
        if (nodes > 1 && job.processors() > Limits.GANG_INSTANCES) {
            throw source.error("line " + job.line() + ": " + job.processors()
                    + " processors are past a gang's limit of " + Limits.GANG_INSTANCES + ". Leave out --nodes.");
        }
        if (job.requestedMs() <= 0) {
            warnings.add(job.name(), "it has no requested time, so the scheduler goes by its true run time");
        } else if (job.durationMs() < job.runMs()) {
            warnings.add(job.name(), "its run time is cut to the time that it requested");
        }
        if (job.followsAnother()) {
            warnings.add(job.name(), "it is submitted at its logged time, whenever the job that it follows ends");
        }
    }

    private List<String> groupsOf(List<SwfJob> jobs, Source source) {
        List<String> names = jobs.stream()
                .map(this::group)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (names.size() > Limits.POLICY_ENTRIES) {
            throw source.error(names.size() + " groups are past a policy's limit of " + Limits.POLICY_ENTRIES
                    + ". Leave out --with-groups.");
        }
        return names;
    }

    private @Nullable String group(SwfJob job) {
        return groups && job.group() != SwfLine.UNKNOWN ? "group" + job.group() : null;
    }

    private List<ObjectNode> machine(int size, String note, List<String> groupNames) {
        List<ImportedNode> all = IntStream.rangeClosed(1, nodes)
                .mapToObj(number -> ImportedNode.of("node" + number, cpu(size / nodes), Map.of(), NodeMode.ACTIVE))
                .toList();
        ImportedPolicy policy =
                new ImportedPolicy(null, Map.of(), false, false, Amounts.NONE, groupNames, Amounts.NONE);
        return ImportedSteps.of(new ImportedInventory(policy, all, List.of()), note);
    }

    /** A step for each time at which any job was submitted. */
    private List<ObjectNode> submissions(List<SwfJob> jobs) {
        List<ObjectNode> steps = new ArrayList<>();
        long nowMs = 0;
        for (List<SwfJob> together :
                Multimaps.asMap(Multimaps.index(jobs, SwfJob::submitMs)).values()) {
            long submitMs = together.get(0).submitMs();
            StepCutter cut = new StepCutter(new Mapping()
                    .unless("advance", Duration.ofMillis(submitMs - nowMs), Duration.ZERO)
                    .build());
            together.forEach(job -> cut.add("workloads", workload(job)));
            steps.addAll(cut.steps());
            nowMs = submitMs;
        }
        return steps;
    }

    private ObjectNode workload(SwfJob job) {
        int instances = nodes > 1 ? job.processors() : 1;
        WorkloadSpec spec = WorkloadSpec.named(job.name())
                .kind(WorkloadKind.JOB)
                .demand(cpu(job.processors() / instances))
                .instances(new InstanceCount.Fixed(instances))
                .gang(instances > 1)
                .duration(Duration.ofMillis(job.durationMs()))
                .timeLimit(job.requestedMs() > 0 ? Duration.ofMillis(job.requestedMs()) : null)
                .user(users && job.user() != SwfLine.UNKNOWN ? "user" + job.user() : null)
                .group(group(job))
                .build();
        return WorkloadTree.of(WorkloadChange.of(spec)).build();
    }

    /** When the last job ends turns on the policy. The time after that lets a what-if see jobs end later. */
    private static List<ObjectNode> end(List<SwfJob> jobs) {
        long longestMs = jobs.stream().mapToLong(SwfJob::durationMs).max().orElseThrow();
        return List.of(
                new Mapping()
                        .put("advance", Limits.DURATION)
                        .put("untilIdle", true)
                        .build(),
                new Mapping().put("advance", Duration.ofMillis(longestMs)).build());
    }

    private static Amounts cpu(int count) {
        return new Amounts(Map.of("cpu", count * 1000L));
    }
}
