package dev.berth.ingest.report;

import dev.berth.ingest.inventory.Source;
import java.nio.file.Path;

/** A file that is read again and again. Caught half written, it might end in a part of a number, and shrink a node. */
public final class WatchedFile {
    private final Path path;
    private boolean endedItsLine;
    private long sizeWhenCut = -1;

    public WatchedFile(Path path) {
        this.path = path;
    }

    /** Throws {@link ImportException} if it has lost its last line break, unless it was the same at the reading before. */
    public Source read() {
        Source source = Source.of(path);
        if (source.isFolder() || source.size() == 0) {
            return source;
        }
        if (endedItsLine && !source.endsItsLine() && source.size() != sizeWhenCut) {
            sizeWhenCut = source.size();
            throw source.error("its last line has no end, so it may be half written.");
        }
        endedItsLine = source.endsItsLine();
        sizeWhenCut = -1;
        return source;
    }
}
