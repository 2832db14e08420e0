package dev.berth.core.model;

public enum WorkloadKind {
    SERVICE,
    JOB
}
