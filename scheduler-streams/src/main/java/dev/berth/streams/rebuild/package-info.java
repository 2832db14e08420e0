/** Makes the stores again from the journal. */
package dev.berth.streams.rebuild;
