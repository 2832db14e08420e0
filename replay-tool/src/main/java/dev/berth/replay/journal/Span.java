package dev.berth.replay.journal;

/** Where a pass lies in its pool's history. */
public interface Span {
    long seq();

    long lastSeq();

    long timeMs();
}
