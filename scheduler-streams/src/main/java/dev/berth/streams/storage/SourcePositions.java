package dev.berth.streams.storage;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.schemas.avro.Source;
import java.util.List;
import java.util.Objects;

/** The last record that a pool has taken from each source partition. A topic that was made again counts as another. */
public record SourcePositions(List<Source> latest) {
    /** False for a record that was taken before, and is read again because the group's offsets expired or were reset. */
    @CanIgnoreReturnValue
    public boolean advanceTo(Source source) {
        for (int i = 0; i < latest.size(); i++) {
            Source last = latest.get(i);
            if (last.getPartition() == source.getPartition()
                    && last.getTopic().equals(source.getTopic())
                    && Objects.equals(last.getTopicId(), source.getTopicId())) {
                if (source.getOffset() <= last.getOffset()) {
                    return false;
                }
                latest.set(i, source);
                return true;
            }
        }
        return latest.add(source);
    }
}
