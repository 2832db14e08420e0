package dev.berth.client.api;

/** The scheduler refused a step, which changed nothing. The message is its cause. */
public final class StepRefusedException extends BerthException {
    StepRefusedException(String cause) {
        super(cause, null);
    }
}
