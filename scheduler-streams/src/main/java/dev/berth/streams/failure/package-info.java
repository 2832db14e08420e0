/** How the scheduler fails, and how it waits out an outage in place of failing. */
package dev.berth.streams.failure;
