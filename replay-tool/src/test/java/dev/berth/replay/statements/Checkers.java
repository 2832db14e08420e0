package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** One checker for each kind of finding or rejection, which says whether a statement of that kind is true. */
final class Checkers {
    static final Checkers ALL = new Checkers();

    static {
        RejectionCheckers.addTo(ALL);
        ChoiceCheckers.addTo(ALL);
        DepartureCheckers.addTo(ALL);
        WaitCheckers.addTo(ALL);
        TimeCheckers.addTo(ALL);
        FailureCheckers.addTo(ALL);
        RoleCheckers.addTo(ALL);
        FenceCheckers.addTo(ALL);
        DeviceCheckers.addTo(ALL);
    }

    private final Map<Class<?>, BiPredicate<Object, Scene>> byKind = new HashMap<>();

    private Checkers() {}

    <T> void add(Class<T> kind, BiPredicate<T, Scene> isTrue) {
        byKind.put(kind, (statement, scene) -> isTrue.test(kind.cast(statement), scene));
    }

    Set<Class<?>> kinds() {
        return byKind.keySet();
    }

    boolean isTrue(Object statement, Scene scene) {
        return requireNonNull(byKind.get(statement.getClass()), () -> "no checker for " + statement)
                .test(statement, scene);
    }
}
