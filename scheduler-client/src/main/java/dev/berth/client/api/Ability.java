package dev.berth.client.api;

/** Something that a host can do. Later releases add to these, and a host has only those that it reports. */
public enum Ability {
    /** It runs a {@link Run.Command}. */
    COMMAND,
    /** It stops work that has a {@link Order.Start#fenceEpoch()} when its lease runs out. */
    FENCE,
    /** It carries out a live move, for work that can migrate. */
    MIGRATE,
    /** It runs a {@link Run.Ocf}. */
    OCF,
    /** It gives a command its {@link Run.Command#env()} and {@link Run.Command#cwd()}. No other host gets such work. */
    ENV,
    /** It promotes and demotes, as {@link Order.Start#role()} says. No other host gets a workload with roles. */
    ROLES,
    /** It runs a {@link Run.Systemd}. No other host gets such work. */
    SYSTEMD,
    /** It keeps work to its start's {@link Order.Start#devices()}. A host that reports devices is taken to. */
    DEVICES
}
