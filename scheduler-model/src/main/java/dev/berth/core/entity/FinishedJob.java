package dev.berth.core.entity;

import dev.berth.core.model.WorkloadSpec;

public record FinishedJob(WorkloadSpec spec, int instances, long rememberedUntilMs) implements Entity {}
