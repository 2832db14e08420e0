package dev.berth.core.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Cuts a failing history down until no step, entry or field can go. */
final class Shrinker {
    private static final int ATTEMPTS = 4_000;

    private Shrinker() {}

    static List<Step> shrink(List<Step> history, Predicate<List<Step>> stillFails) {
        List<Step> best = history;
        while (best.size() > 1 && stillFails.test(best.subList(0, best.size() - 1))) {
            best = best.subList(0, best.size() - 1);
        }
        List<Object> options = simpler(best);
        for (int attempt = 0, at = 0, misses = 0; attempt < ATTEMPTS && misses < options.size(); attempt++) {
            at %= options.size();
            List<Step> option =
                    ((List<?>) options.get(at)).stream().map(Step.class::cast).toList();
            if (stillFails.test(option)) {
                best = option;
                options = simpler(best);
                misses = 0;
            } else {
                at++;
                misses++;
            }
        }
        return best;
    }

    private static List<Object> simpler(@Nullable Object value) {
        List<Object> options = new ArrayList<>();
        if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                List<Object> without = new ArrayList<>(list);
                without.remove(i);
                options.add(without);
            }
            for (int i = 0; i < list.size(); i++) {
                for (Object item : simpler(list.get(i))) {
                    List<Object> changed = new ArrayList<>(list);
                    changed.set(i, item);
                    options.add(changed);
                }
            }
        } else if (value instanceof Step step) {
            if (!step.advance().isZero()) {
                options.add(Records.with(step, "advance", Duration.ZERO));
            }
            if (step.luck() != 0) {
                options.add(Records.with(step, "luck", 0L));
            }
            simpler(step.cutOff()).forEach(nodes -> options.add(Records.with(step, "cutOff", nodes)));
            simpler(step.input()).forEach(input -> options.add(Records.with(step, "input", input)));
        } else if (value instanceof Record record) {
            Map<String, @Nullable Object> blank = Records.blankFields(record);
            Records.given(record).forEach((name, field) -> {
                if (blank.containsKey(name)) {
                    options.add(Records.with(record, name, blank.get(name)));
                }
                simpler(field).forEach(option -> options.add(Records.with(record, name, option)));
            });
        }
        return options;
    }
}
