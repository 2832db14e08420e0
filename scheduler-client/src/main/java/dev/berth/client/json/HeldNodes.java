package dev.berth.client.json;

import java.util.List;

/** A pool's hold as commands and routes show it. */
public record HeldNodes(String workload, int instance, List<String> nodes) {}
