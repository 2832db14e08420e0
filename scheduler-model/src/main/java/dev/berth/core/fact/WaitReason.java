package dev.berth.core.fact;

/** Why a workload waits: the first that applies. */
public enum WaitReason {
    NOT_BEFORE,
    DEPENDENCY,
    NO_NODE,
    COUNTER,
    QUOTA,
    RESERVED,
    NO_ROOM,
    HELD,
    GANG,
    /** Nothing stands in its way, so its waiting is a fault in Berth. */
    FAULT
}
