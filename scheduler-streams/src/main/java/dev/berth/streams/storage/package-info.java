/** A pool's reads and writes of its stores and output topics. */
package dev.berth.streams.storage;
