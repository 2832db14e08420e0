package dev.berth.agent.run;

/** What a resource agent's exit status means. */
enum OcfExit {
    SUCCESS("success"),
    NOT_RUNNING("not running"),
    BAD_ARGUMENTS("invalid parameters"),
    UNIMPLEMENTED("not implemented"),
    NO_PERMISSION("insufficient privileges"),
    NOT_INSTALLED("not installed"),
    NOT_CONFIGURED("not configured"),
    DEGRADED("degraded"),
    PROMOTED("promoted"),
    FAILED_PROMOTED("failed while promoted"),
    ERROR("generic error"),
    /** It was killed, or never run. */
    NO_ANSWER("no answer");

    final String words;

    OcfExit(String words) {
        this.words = words;
    }

    static OcfExit of(int status) {
        return switch (status) {
            case 0 -> SUCCESS;
            case 2 -> BAD_ARGUMENTS;
            case 3 -> UNIMPLEMENTED;
            case 4 -> NO_PERMISSION;
            case 5 -> NOT_INSTALLED;
            case 6 -> NOT_CONFIGURED;
            case 7 -> NOT_RUNNING;
            case 8, 191 -> PROMOTED;
            case 190 -> DEGRADED;
            case 9 -> FAILED_PROMOTED;
            default -> ERROR;
        };
    }

    boolean isRunning() {
        return this == SUCCESS || this == DEGRADED || this == PROMOTED;
    }

    boolean isPromoted() {
        return this == PROMOTED || this == FAILED_PROMOTED;
    }

    /** OCF's hard and fatal codes: it will not work here until someone has mended something. */
    boolean isHard() {
        return isRefusal() || this == UNIMPLEMENTED;
    }

    /** Whether the agent turned the action down before it could have done anything. */
    boolean isRefusal() {
        return this == BAD_ARGUMENTS || this == NO_PERMISSION || this == NOT_INSTALLED || this == NOT_CONFIGURED;
    }
}
