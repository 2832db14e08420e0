package dev.berth.replay.why;

import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.cause.CauseLink;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The passes behind a decision, each with the pool as it was before. */
final class Scenes {
    /** Each takes a copy of the pool. Others are read again. */
    private static final int MOST_KEPT = 4;

    private final PoolHistory history;
    private final Map<Long, Scene> scenes = new HashMap<>();

    /** What the last reading left, which saves building it again. */
    private @Nullable Engine spare;

    /** A pass, with the state in which it was decided. */
    record Scene(List<Entity> before, Pass pass) {}

    Scenes(PoolHistory history) {
        this.history = history;
    }

    /** The engine has yet to have the pass. */
    void keepIfItTurns(Pass pass, Predicate<InstanceId> asked, Engine engine) {
        if (scenes.size() < MOST_KEPT && pass.entries().stream().anyMatch(entry -> turns(entry.event(), asked))) {
            scenes.put(pass.seq(), new Scene(engine.entities(), pass));
        }
    }

    boolean isInReach(CauseLink fact) {
        return fact.passSeq() > history.horizon();
    }

    Scene of(CauseLink fact) {
        return scenes.computeIfAbsent(fact.passSeq(), this::read);
    }

    /** The caller may change it. */
    Engine engineBefore(Scene scene) {
        Engine left = spare;
        spare = null;
        return left != null && left.head().seq() == scene.pass().seq() - 1 ? left : Engine.restore(scene.before());
    }

    private static boolean turns(Event event, Predicate<InstanceId> asked) {
        return (event instanceof InstanceFact.Placed
                        || event instanceof InstanceFact.Unplaced
                        || event instanceof InstanceFact.RestartDue
                        || event instanceof InstanceFact.RoleChosen)
                && asked.test(((InstanceFact) event).instance());
    }

    private Scene read(long passSeq) {
        Origin origin = history.at(new Moment.Seq(passSeq), Origin.Need.POOL);
        Engine engine = origin.engine();
        List<Pass> found = new ArrayList<>();
        history.read(origin, new Moment.Seq(passSeq), pass -> {
            if (pass.seq() < passSeq) {
                history.fold(pass, engine);
            } else {
                found.add(pass);
            }
        });
        spare = engine;
        return new Scene(engine.entities(), found.get(0));
    }
}
