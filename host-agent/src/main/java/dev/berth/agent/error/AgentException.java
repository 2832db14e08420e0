package dev.berth.agent.error;

/** The agent cannot start. The message gives the cause and the next step. */
public final class AgentException extends RuntimeException {
    public enum Blame {
        /** An option, or the state directory. */
        SETTINGS,
        /** Kafka, or the registry. */
        KAFKA
    }

    private final Blame blame;

    public AgentException(Blame blame, String message) {
        super(message);
        this.blame = blame;
    }

    public static AgentException ofSettings(String message) {
        return new AgentException(Blame.SETTINGS, message);
    }

    public Blame blame() {
        return blame;
    }
}
