/** What stream threads leave for the HTTP port and the metrics to read. */
package dev.berth.streams.monitor;
