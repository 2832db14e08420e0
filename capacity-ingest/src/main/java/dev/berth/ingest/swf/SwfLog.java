package dev.berth.ingest.swf;

import com.google.common.base.CharMatcher;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log in the Standard Workload Format.
 *
 * @param processors the machine's, or 0 if the header does not say
 * @param jobs one for each job number, in the order of submission
 */
record SwfLog(int processors, List<SwfJob> jobs) {
    private static final Pattern SIZE =
            Pattern.compile("(?i)[;\\s]*+Max(Procs|Nodes)\\s*:\\s*(\\d{1,9})(\\s+\\D.*|\\(.*)?");

    static SwfLog read(Source source, Warnings warnings) {
        int processors = 0;
        int nodes = 0;
        Map<Integer, SwfJob> jobs = new LinkedHashMap<>();
        Iterator<String> lines = source.gunzipped().text().lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = CharMatcher.whitespace().trimFrom(lines.next());
            if (line.startsWith(";")) {
                Matcher size = SIZE.matcher(line);
                if (size.matches() && size.group(1).equalsIgnoreCase("Procs")) {
                    processors = Integer.parseInt(size.group(2));
                } else if (size.matches()) {
                    nodes = Integer.parseInt(size.group(2));
                }
            } else if (!line.isEmpty()) {
                SwfJob job = SwfJob.of(new SwfLine(source, number, line));
                jobs.merge(job.number(), job, (first, next) -> joined(first, next, source, warnings));
            }
        }
        return new SwfLog(
                processors > 0 ? processors : nodes,
                jobs.values().stream()
                        .sorted(Comparator.comparingLong(SwfJob::submitMs).thenComparingInt(SwfJob::number))
                        .toList());
    }

    /** A line that sums up a job stands for all its parts. */
    private static SwfJob joined(SwfJob first, SwfJob next, Source source, Warnings warnings) {
        if (!first.partial() && !next.partial()) {
            throw source.error("line " + next.line() + ": job " + next.number() + " is also on line " + first.line()
                    + ". Give each job a number of its own.");
        }
        warnings.add(first.name(), "it ran in parts, and is replayed in one piece");
        return !first.partial() ? first : !next.partial() ? next : first.plus(next);
    }
}
