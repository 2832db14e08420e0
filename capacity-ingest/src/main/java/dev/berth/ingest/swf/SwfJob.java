package dev.berth.ingest.swf;

import dev.berth.core.model.Limits;
import dev.berth.ingest.swf.SwfLine.Field;

/**
 * What a replay needs of a job. Any figure but its number may be {@link SwfLine#UNKNOWN}.
 *
 * @param partial whether it is only a stretch of the job's run, between two checkpoints or swaps
 */
record SwfJob(
        int line,
        int number,
        long submitMs,
        long runMs,
        long requestedMs,
        int processors,
        int user,
        int group,
        boolean partial,
        boolean followsAnother) {

    static SwfJob of(SwfLine line) {
        int number = line.whole(Field.JOB_NUMBER);
        if (number == SwfLine.UNKNOWN) {
            throw line.error(Field.JOB_NUMBER, "negative. Number the jobs from 1");
        }
        int requested = line.whole(Field.REQUESTED_PROCESSORS);
        int status = line.whole(Field.STATUS);
        return new SwfJob(
                line.number(),
                number,
                line.millis(Field.SUBMIT_TIME),
                line.millis(Field.RUN_TIME),
                line.millis(Field.REQUESTED_TIME),
                requested > 0 ? requested : line.whole(Field.ALLOCATED_PROCESSORS),
                line.whole(Field.USER),
                line.whole(Field.GROUP),
                status >= 2 && status <= 4,
                line.whole(Field.PRECEDING_JOB) > 0);
    }

    String name() {
        return "job" + number;
    }

    /** With another stretch of its run. Only the first need have a submit time. */
    SwfJob plus(SwfJob part) {
        boolean earlier = part.submitMs >= 0 && (submitMs < 0 || part.submitMs < submitMs);
        return new SwfJob(
                line,
                number,
                earlier ? part.submitMs : submitMs,
                Math.min(Math.max(0, runMs) + Math.max(0, part.runMs), Limits.DURATION.toMillis()),
                Math.max(requestedMs, part.requestedMs),
                Math.max(processors, part.processors),
                Math.max(user, part.user),
                Math.max(group, part.group),
                true,
                followsAnother || part.followsAnother);
    }

    /** Its run time, cut to the time that it requested. */
    long durationMs() {
        return requestedMs > 0 ? Math.min(runMs, requestedMs) : runMs;
    }
}
