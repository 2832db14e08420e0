package dev.berth.streams.storage;

import dev.berth.client.wire.RequestOutcome;
import dev.berth.schemas.avro.AcceptedRequest;
import dev.berth.streams.records.Codec;
import dev.berth.streams.records.StoreKeys;
import java.util.Optional;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;

/** The ids of the requests that were accepted lately. The store drops old ones a whole segment at a time. */
public final class RequestIds {
    private final WindowStore<String, byte[]> store;
    private final Codec<AcceptedRequest> codec;

    RequestIds(WindowStore<String, byte[]> store, Codec<AcceptedRequest> codec) {
        this.store = store;
        this.codec = codec;
    }

    public Optional<AcceptedRequest> find(String pool, String id, long nowMs) {
        long lifetimeMs = RequestOutcome.ID_LIFETIME.toMillis();
        // The range reaches ahead, since the pool's last owner may have had a faster clock.
        try (WindowStoreIterator<byte[]> found =
                store.fetch(StoreKeys.of(pool, id), Math.max(0, nowMs - lifetimeMs + 1), nowMs + lifetimeMs)) {
            return found.hasNext() ? Optional.of(codec.read(found.next().value)) : Optional.empty();
        }
    }

    void remember(String pool, String id, AcceptedRequest accepted, long nowMs) {
        store.put(StoreKeys.of(pool, id), codec.write(accepted), nowMs);
    }
}
