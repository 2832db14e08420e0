/** When a stream thread wakes, and when it commits. */
package dev.berth.streams.timing;
