package dev.berth.ingest.host;

import dev.berth.core.model.Amounts;
import java.util.Map;

/** The part of a capacity report that is measured. */
public record HostReading(Amounts capacity, Map<String, String> labels, Map<String, Double> metrics) {}
