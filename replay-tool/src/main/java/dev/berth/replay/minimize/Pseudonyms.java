package dev.berth.replay.minimize;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Words;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that replace users' own. It learns them until it is {@link #settle settled}. A string gets one pseudonym
 * whatever its role, as an expression may compare any two.
 */
final class Pseudonyms {
    /** A name with several roles is called after the first. */
    enum Role {
        NODE,
        WORKLOAD,
        GROUP,
        USER,
        RESERVATION,
        DEVICE,
        DIMENSION,
        COUNTER,
        METRIC,
        WEIGHER,
        LABEL,
        VALUE,
        VARIABLE,
        COMMAND
    }

    private static final Set<String> EVERYDAY = Set.of("", "cpu", "cores", "memory", "disk", "gpu", GroupSpec.ROOT);
    /** An expression may convert these. */
    private static final Pattern CONVERTIBLE = Pattern.compile("true|false|[+-]?(\\d+(\\.\\d+)?|(?i:infinity))");

    private static final Comparator<String> BY_CODE_POINT =
            Comparator.comparing(name -> name.codePoints().toArray(), Arrays::compare);

    private final Map<Role, Set<String>> learnt = new EnumMap<>(Role.class);
    private final Set<String> groupPaths = new HashSet<>();
    private final Set<String> all = new TreeSet<>();
    private final Map<String, String> pseudonyms = new HashMap<>();
    private boolean settled;

    String of(Role role, String name) {
        if (!settled) {
            all.add(name);
        }
        boolean isOwn = role == Role.NODE || role == Role.WORKLOAD;
        if (!isOwn
                && !pseudonyms.containsKey(name)
                && role == Role.VALUE
                && CONVERTIBLE.matcher(name).matches()) {
            return name;
        }
        if (!isOwn && EVERYDAY.contains(name)) {
            return name;
        }
        // The engine finds a host's score by its workload's name.
        String scored = isOwn ? null : Promotion.scoredBy(name);
        if (scored != null && (role == Role.LABEL || role == Role.METRIC || !pseudonyms.containsKey(name))) {
            return Promotion.scoreName(lookUp(Role.WORKLOAD, scored));
        }
        String lower = name.toLowerCase(Locale.ROOT);
        if (role == Role.GROUP || (!isOwn && groupPaths.contains(lower))) {
            groupPaths.add(lower);
            return Splitter.on('.')
                    .splitToStream(lower)
                    .map(part -> lookUp(Role.GROUP, part))
                    .collect(Collectors.joining("."));
        }
        return lookUp(role, name);
    }

    /** What has become of each known string that passes the test. */
    Stream<String> ofThose(Predicate<String> test) {
        return List.copyOf(all).stream()
                .filter(test)
                .map(name -> of(Role.VALUE, name))
                .distinct();
    }

    /** Numbers each role's names in their own order, and to one width, as the order of nodes' names breaks ties. */
    void settle() {
        learnt.forEach((role, names) -> {
            List<String> fresh =
                    names.stream().filter(name -> !pseudonyms.containsKey(name)).toList();
            int width = Integer.toString(fresh.size()).length();
            for (int i = 0; i < fresh.size(); i++) {
                pseudonyms.put(fresh.get(i), Words.of(role) + Strings.padStart(Integer.toString(i + 1), width, '0'));
            }
        });
        settled = true;
    }

    private String lookUp(Role role, String name) {
        if (settled) {
            return pseudonyms.getOrDefault(name, "unknown");
        }
        learnt.computeIfAbsent(role, key -> new TreeSet<>(BY_CODE_POINT)).add(name);
        return name;
    }
}
