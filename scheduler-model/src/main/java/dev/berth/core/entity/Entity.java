package dev.berth.core.entity;

/** One small record of a pool's state. All of a pool's entities together restore its engine. */
public sealed interface Entity
        permits Head,
                PolicyState,
                Hold,
                ReservationState,
                Rebalance,
                Brake,
                NodeState,
                WorkloadState,
                InstanceState,
                FinishedJob,
                Share,
                CommonDemand {}
