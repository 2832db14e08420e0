/** Creates and checks the topics, and clears away the transactions of schedulers that are gone. */
package dev.berth.streams.admin;
