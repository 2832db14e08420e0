package dev.berth.agent.run;

/** The actions that a resource agent is asked for. */
enum OcfVerb {
    START("start"),
    STOP("stop"),
    MONITOR("monitor"),
    MIGRATE_TO("migrate_to"),
    MIGRATE_FROM("migrate_from"),
    PROMOTE("promote"),
    DEMOTE("demote"),
    NOTIFY("notify"),
    META_DATA("meta-data");

    final String word;

    OcfVerb(String word) {
        this.word = word;
    }

    boolean leavesDaemons() {
        return this == START || this == MIGRATE_FROM;
    }
}
