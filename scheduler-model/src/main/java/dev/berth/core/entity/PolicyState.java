package dev.berth.core.entity;

import dev.berth.core.model.Policy;

public record PolicyState(Policy policy) implements Entity {}
