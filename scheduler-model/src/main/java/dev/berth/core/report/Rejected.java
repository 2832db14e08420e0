package dev.berth.core.report;

public record Rejected(String node, Rejection rejection) {}
