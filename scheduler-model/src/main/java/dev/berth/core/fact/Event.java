package dev.berth.core.fact;

import dev.berth.core.model.Input;
import org.jspecify.annotations.Nullable;

/** What a journal holds: for each input, {@link Opened}, then the facts that followed, then {@link Closed}. */
public sealed interface Event permits Event.Opened, Fact, Event.Closed {

    void passTo(Receiver receiver);

    /** Tells the families of events apart. In Java 17, instanceof over their interfaces costs more than most facts do. */
    interface Receiver {
        void on(Opened opened);

        void on(Closed closed);

        void on(PoolFact fact);

        void on(NodeFact fact);

        void on(WorkloadFact fact);

        void on(InstanceFact fact);

        void on(HostFact fact);

        void on(Decision decision);
    }

    record Opened(Input input, int rulesRevision) implements Event {
        @Override
        public void passTo(Receiver receiver) {
            receiver.on(this);
        }
    }

    /** The {@code cause} is given unless the input was accepted. */
    record Closed(Verdict verdict, @Nullable String cause) implements Event {
        @Override
        public void passTo(Receiver receiver) {
            receiver.on(this);
        }
    }

    enum Verdict {
        ACCEPTED,
        /** The input was invalid, and changed nothing. */
        REFUSED,
        /** The engine threw. Only the facts before this record stand, and deciding again does not repeat the pass. */
        FAILED
    }
}
