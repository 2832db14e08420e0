package dev.berth.agent;

import dev.berth.agent.run.AllowList;
import dev.berth.client.api.HostSettings;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one agent needs.
 *
 * @param actionTimeout for an OCF action that has no other, and between a command's SIGTERM and its SIGKILL
 * @param monitorInterval between OCF monitors, and between tries at stopping what is stuck
 * @param withholdOutput whether acks leave out the end of a copy's output
 */
public record AgentSettings(
        HostSettings host,
        Path stateDirectory,
        Duration lease,
        AllowList allowed,
        Duration actionTimeout,
        Duration monitorInterval,
        boolean withholdOutput) {
    /** Of an agent that sends output. */
    public AgentSettings(
            HostSettings host,
            Path stateDirectory,
            Duration lease,
            AllowList allowed,
            Duration actionTimeout,
            Duration monitorInterval) {
        this(host, stateDirectory, lease, allowed, actionTimeout, monitorInterval, false);
    }
}
