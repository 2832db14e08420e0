package dev.berth.ingest.htcondor;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Limits;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Warnings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a workload of each job, and of each claim whose job is not listed. */
record Jobs(Slots slots, Bookings bookings, Warnings warnings) {
    private static final int IDLE = 1;
    private static final int HELD = 5;
    private static final Set<Integer> ENDED = Set.of(3, 4);

    /** The scheduler, grid and local universes. */
    private static final Set<String> WITHOUT_SLOTS = Set.of("7", "9", "12");

    /** Attributes that begin with Request and ask for no resource. */
    private static final Pattern NO_RESOURCE = Pattern.compile("(?i)Request(ed.*|VirtualMemory)");

    Jobs(Slots slots, Warnings warnings) {
        this(slots, new Bookings(slots), warnings);
    }

    List<WorkloadChange> of(List<ClassAd> jobs) {
        boolean oneQueue = jobs.stream().map(Jobs::queue).distinct().count() <= 1;
        List<ClassAd> oldestFirst = jobs.stream()
                .sorted(Comparator.comparing(job -> job.number("QDate").orElse(0.0)))
                .toList();
        Map<String, WorkloadChange> byName = new LinkedHashMap<>();
        List<WorkloadChange> claims = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        // Work in backfill slots has only the room that the rest leaves, so it comes second.
        for (boolean backfill : List.of(false, true)) {
            for (ClassAd job : oldestFirst) {
                if (slots.isBackfill(slotOf(job)) != backfill) {
                    continue;
                }
                String name = (oneQueue ? "" : queue(job) + "#") + whole(job, "ClusterId") + "." + whole(job, "ProcId");
                workload(job, name).ifPresent(workload -> {
                    if (byName.put(name, workload) != null) {
                        throw job.error("job " + name + " is listed twice. Give each file once.");
                    }
                    taken.add(slotOf(job));
                });
            }
            slots.claimed().stream()
                    .filter(slot ->
                            !taken.contains(slot.text("Name")) && slots.isBackfill(slot.text("Name")) == backfill)
                    .forEach(slot -> claim(slot).ifPresent(claims::add));
        }
        return Stream.concat(claims.stream(), byName.values().stream()).toList();
    }

    /** Empty unless it has one now. */
    private static String slotOf(ClassAd job) {
        return hasSlot(job) ? job.text("RemoteHost") : "";
    }

    private static boolean hasSlot(ClassAd job) {
        int status = whole(job, "JobStatus");
        return status != IDLE && status != HELD;
    }

    private Optional<WorkloadChange> workload(ClassAd job, String name) {
        int status = whole(job, "JobStatus");
        if (ENDED.contains(status) || WITHOUT_SLOTS.contains(job.text("JobUniverse"))) {
            warnings.add(
                    name,
                    ENDED.contains(status) ? "it has ended, and is left out" : "it runs on no slot, and is left out");
            return Optional.empty();
        }
        String slot = slotOf(job);
        if (hasSlot(job) && slots.node(slot).isEmpty() && !slots.isBackfill(slot)) {
            warnings.add(name, "it runs on a slot that is not listed, so it is left out");
            return Optional.empty();
        }
        Amounts demand = slots.claim(slot).map(Jobs::withoutZeros).orElseGet(() -> requests(job, name));
        List<String> assigned =
                slots.assignedGpus(slot).isEmpty() ? job.words("AssignedGPUs") : slots.assignedGpus(slot);
        Optional<String> node = bookings.book(slot, demand, assigned);
        boolean running = node.isPresent();
        if (slots.isBackfill(slot)) {
            warnings.add(
                    name,
                    running
                            ? "it runs in a backfill slot, but will no longer give way to other work"
                            : "it runs in a backfill slot, and the other work there leaves it no room, so it waits");
        }
        Optional<NodeCondition> require = new Requirements(job, "Requirements", slots)
                .condition(clause -> warnings.add(name, "the requirement " + clause + " is left out"))
                // Requirements are not checked again once a job has its slot.
                .map(condition -> node.map(own -> condition.or(NodeCondition.nameIn(List.of(own))))
                        .orElse(condition));
        int priority = job.number("JobPrio").orElse(0.0).intValue();
        warnOfTheRest(job, name, priority);
        WorkloadSpec spec = charged(WorkloadSpec.named(name), job, job.text("Owner"))
                .demand(demand)
                .requireDevice(demand.of(Cards.COUNT) == 0 ? Map.of() : cards(job, name, node.orElse(null), assigned))
                .require(require.map(NodeCondition::cel).orElse(null))
                .priority(priority)
                .timeLimit(timeLimit(job, name, running))
                .notBefore(running ? null : notBefore(job, name))
                .build();
        return Optional.of(
                new WorkloadChange(spec, status == HELD, node.stream().toList()));
    }

    private Map<String, String> cards(ClassAd job, String name, @Nullable String node, List<String> assigned) {
        Optional<NodeCondition> asked = new Requirements(job, "RequireGPUs", slots.gpus())
                .condition(clause -> warnings.add(name, "the GPU requirement " + clause + " is left out"));
        return slots.gpus().required(asked, node, assigned);
    }

    private @Nullable Duration timeLimit(ClassAd job, String name, boolean running) {
        Optional<Long> seconds = seconds(job, name, "AllowedJobDuration", Limits.DURATION.toSeconds());
        if (running && seconds.isPresent()) {
            warnings.add(name, "its time limit counts anew from the import");
        }
        return seconds.map(Duration::ofSeconds).orElse(null);
    }

    private @Nullable Instant notBefore(ClassAd job, String name) {
        return seconds(job, name, "DeferralTime", Limits.LATEST_TIME.getEpochSecond())
                .map(Instant::ofEpochSecond)
                .orElse(null);
    }

    private Optional<Long> seconds(ClassAd job, String name, String attribute, long most) {
        Optional<Long> seconds =
                job.number(attribute).map(Double::longValue).filter(value -> value > 0 && value <= most);
        if (seconds.isEmpty() && job.has(attribute)) {
            warnings.add(name, ClassAd.leftOut(attribute));
        }
        return seconds;
    }

    private Optional<WorkloadChange> claim(ClassAd slot) {
        String name = slot.text("Name");
        if (slots.node(name).isEmpty() && !slots.isBackfill(name)) {
            return Optional.empty();
        }
        Amounts demand = withoutZeros(slots.claim(name).orElseThrow());
        Optional<String> booked = bookings.book(name, demand, slots.assignedGpus(name));
        if (booked.isEmpty()) {
            warnings.add(name, "it is a backfill claim, and the other work there leaves it no room, so it is left out");
        }
        return booked.map(node -> {
            warnings.add(
                    name,
                    "it is claimed for a job that is not listed, so the claim itself becomes a job; condor_q -global -allusers lists all");
            WorkloadSpec spec = charged(WorkloadSpec.named(name), slot, slot.text("RemoteUser"))
                    .demand(demand)
                    .requireDevice(slots.gpus().required(Optional.empty(), node, slots.assignedGpus(name)))
                    .build();
            return new WorkloadChange(spec, null, List.of(node));
        });
    }

    private WorkloadSpec.Builder charged(WorkloadSpec.Builder workload, ClassAd ad, String owner) {
        String account = ad.text("AccountingGroup").replaceFirst("@.*", "");
        int dot = account.lastIndexOf('.');
        String group = ad.has("AcctGroup") ? ad.text("AcctGroup") : account.substring(0, Math.max(0, dot));
        String user = ad.has("AcctGroupUser")
                ? ad.text("AcctGroupUser")
                : account.isEmpty() ? owner.replaceFirst("@.*", "") : account.substring(dot + 1);
        return workload.kind(WorkloadKind.JOB)
                .group(group.isEmpty() || group.equals("<none>") ? null : group.toLowerCase(Locale.ROOT))
                .user(user.isEmpty() ? null : user)
                .counters(counters(ad));
    }

    private Amounts requests(ClassAd job, String name) {
        Map<String, Long> demand = new TreeMap<>(Map.of("cpu", 1000L));
        for (String attribute : job.names()) {
            if (attribute.matches("(?i)Request.+")
                    && !NO_RESOURCE.matcher(attribute).matches()) {
                String resource = attribute.substring("Request".length());
                job.amount(attribute, resource, slots::common)
                        .ifPresentOrElse(
                                amount -> demand.put(ClassAd.dimension(resource), amount),
                                () -> warnings.add(name, ClassAd.leftOut(attribute)));
            }
        }
        return withoutZeros(new Amounts(demand));
    }

    private static Amounts counters(ClassAd ad) {
        Map<String, Long> counters = new TreeMap<>();
        for (String limit : Splitter.onPattern("[ ,]")
                .omitEmptyStrings()
                .split(ad.text("ConcurrencyLimits").toLowerCase(Locale.ROOT))) {
            List<String> parts = Splitter.on(':').splitToList(limit);
            double amount = requireNonNullElse(Doubles.tryParse(parts.size() > 1 ? parts.get(1) : "1"), 1.0);
            counters.merge(parts.get(0), Math.round((amount > 0 && amount < 1e9 ? amount : 1) * 1000), Long::sum);
        }
        return new Amounts(counters);
    }

    private void warnOfTheRest(ClassAd job, String name, int priority) {
        if (priority != 0) {
            warnings.add(name, "its JobPrio now ranks it among all jobs of its group, not only its user's");
        }
        if (job.has("JobPrio") && job.number("JobPrio").isEmpty()) {
            warnings.add(name, ClassAd.leftOut("JobPrio"));
        }
        if (job.expression("ConcurrencyLimits").isPresent()) {
            warnings.add(name, ClassAd.leftOut("ConcurrencyLimits"));
        }
        if (job.expression("Rank").isPresent()) {
            warnings.add(name, "its Rank is left out");
        }
        if (job.has("AllowedExecuteDuration")) {
            warnings.add(name, "its AllowedExecuteDuration is left out, as it does not limit the time on the slot");
        }
        if (job.has("ConcurrencyLimitsExpr")) {
            warnings.add(name, "its ConcurrencyLimitsExpr is left out");
        }
        if (job.number("MaxHosts").orElse(1.0) > 1) {
            warnings.add(name, "it is a parallel job, and only one of its hosts is imported");
        }
    }

    private static Amounts withoutZeros(Amounts amounts) {
        Map<String, Long> kept = new TreeMap<>(amounts.thousandths());
        kept.values().removeIf(amount -> amount == 0);
        return new Amounts(kept);
    }

    private static int whole(ClassAd job, String attribute) {
        return job.number(attribute)
                .map(Double::intValue)
                .orElseThrow(() -> job.error("job " + job.text("ClusterId") + "." + job.text("ProcId")
                        + " has no number for " + attribute + ". Run condor_q -json without -attributes."));
    }

    private static String queue(ClassAd job) {
        return job.text("GlobalJobId").replaceFirst("#.*", "");
    }
}
