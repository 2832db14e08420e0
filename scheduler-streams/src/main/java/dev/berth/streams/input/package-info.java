/** The topology's first stage: it decodes what producers and hosts send, and routes it to its pool or sets it aside. */
package dev.berth.streams.input;
