/** Turns heartbeats and markers into changes of nodes' liveness. */
package dev.berth.streams.lease;
