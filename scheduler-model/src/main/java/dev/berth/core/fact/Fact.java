package dev.berth.core.fact;

/** One change of a pool's state. Applying it consults no policy, so an old journal folds under any later rules. */
public sealed interface Fact extends Event permits PoolFact, NodeFact, WorkloadFact, InstanceFact, HostFact, Decision {}
