package dev.berth.ingest.htcondor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Imports what {@code condor_status -json} and {@code condor_q -json} print. */
public final class HtCondorImporter implements Importer {
    private static final String ADVICE = "Give the output of condor_status -json and of condor_q -allusers -json.";

    /** HTCondor's CONCURRENCY_LIMIT_DEFAULT, which in effect is no limit. */
    private static final long DEFAULT_LIMIT = 2_308_032;

    /** What condor_q prints for no jobs: with -global even as JSON, and else the frame of a table with no rows. */
    private static final Pattern NO_JOBS = Pattern.compile("(?im)^\\h*+(all\\h+queues\\h+are\\h+empty\\.?\\h*"
            + "|-- (Schedd|Submitter): .*|(ID\\h+OWNER|OWNER\\h+BATCH_NAME)\\h.*|(Total for [^:\\n]+: )?0 jobs;.*)$");

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        List<ClassAd> slotAds = new ArrayList<>();
        List<ClassAd> jobAds = new ArrayList<>();
        for (Source source : sources) {
            List<ClassAd> ads = ads(source);
            if (ads.isEmpty()) {
                warnings.add(source.name(), "it lists nothing");
            }
            for (ClassAd ad : ads) {
                if (ad.has("ClusterId") && ad.has("ProcId")) {
                    jobAds.add(ad);
                } else if (!ad.text("Name").isEmpty() && ad.text("MyType").matches("(?i)|Machine|Slot")) {
                    slotAds.add(ad);
                } else {
                    throw source.error(
                            "it has an entry that is neither a slot with a Name nor a job with a ClusterId and a ProcId. "
                                    + ADVICE);
                }
            }
        }
        if (slotAds.isEmpty()) {
            throw new ImportException("no file lists a slot. " + ADVICE);
        }
        Slots slots = new Slots(slotAds, warnings);
        List<WorkloadChange> workloads = new Jobs(slots, warnings).of(jobAds);
        return new ImportedInventory(policy(workloads, warnings), slots.nodes(), workloads);
    }

    private static List<ClassAd> ads(Source source) {
        List<ClassAd> ads = new ArrayList<>();
        withoutEmptyQueues(source)
                .forEachJson(
                        ADVICE,
                        json -> (json.isArray() ? json : List.of(json))
                                .forEach(ad -> ads.add(new ClassAd(source, ad))));
        return ads;
    }

    /** Their lines stay, blank, so that an error names the right one. */
    private static Source withoutEmptyQueues(Source source) {
        Matcher lines = NO_JOBS.matcher(source.text());
        return lines.find()
                ? Source.of(
                        source.name(),
                        new ByteArrayInputStream(lines.replaceAll("").getBytes(UTF_8)))
                : source;
    }

    private static ImportedPolicy policy(List<WorkloadChange> workloads, Warnings warnings) {
        Set<String> groups = new TreeSet<>();
        Map<String, Long> counters = new TreeMap<>();
        for (WorkloadChange workload : workloads) {
            String group = requireNonNullElse(workload.spec().group(), "");
            for (; !group.isEmpty(); group = group.substring(0, Math.max(0, group.lastIndexOf('.')))) {
                groups.add(group);
            }
            workload.spec().counters().dimensions().forEach(counter -> counters.put(counter, DEFAULT_LIMIT * 1000));
        }
        groups.forEach(
                group -> warnings.add(
                        group,
                        "quotas are only in the negotiator's configuration, so the group has none; set it under policy.groups"));
        counters.keySet()
                .forEach(
                        counter -> warnings.add(
                                counter,
                                "concurrency limits are only in the negotiator's configuration; set its maximum under policy.counters"));
        return new ImportedPolicy(
                Strategy.PACK, Map.of(), false, false, Amounts.NONE, List.copyOf(groups), new Amounts(counters));
    }
}
