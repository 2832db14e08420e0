package dev.berth.ingest.host;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.ingest.inventory.Cards;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every card that this host has had, and its id. Indexes shift when a card is lost, so a card is known by its UUID. */
record KnownCards(List<Card> cards) {
    static final KnownCards NONE = new KnownCards(List.of());

    /** Work on a broken card is stopped, so one odd answer must not be enough. */
    static final int MISSES_TO_BREAK = 3;

    /**
     * One card.
     *
     * @param slices null unless it is in MIG mode
     * @param misses how many answers in a row have shown it gone or faulty
     */
    record Card(
            int number,
            String uuid,
            @Nullable String address,
            @Nullable Long memoryMiB,
            @Nullable String model,
            @Nullable List<NvidiaSmi.Slice> slices,
            int misses) {
        String id() {
            return "gpu" + number;
        }

        boolean isBroken() {
            return misses >= MISSES_TO_BREAK;
        }

        private Card missed() {
            return new Card(number, uuid, address, memoryMiB, model, slices, Math.min(misses + 1, MISSES_TO_BREAK));
        }

        private Card seenAs(NvidiaSmi.Row row) {
            return row.faulty()
                    ? missed()
                    : new Card(
                            number,
                            uuid,
                            row.address() != null ? row.address() : address,
                            row.memoryMiB() != null ? row.memoryMiB() : memoryMiB,
                            row.model() != null ? row.model() : model,
                            row.modeKnown() ? row.slices() : slices,
                            0);
        }

        /** CUDA cannot use a card in MIG mode as a whole. Each profile has its own dimension, so that no job gets a slice for a card. */
        private Stream<DeviceSpec> devices() {
            if (slices == null) {
                Map<String, Long> capacity = new TreeMap<>(Map.of(Cards.COUNT, 1000L));
                if (memoryMiB != null) {
                    capacity.put(Cards.MEMORY, (memoryMiB << 20) * 1000);
                }
                return Stream.of(device(id(), capacity, uuid));
            }
            return slices.stream()
                    .map(slice -> device(
                            id() + "-mig-"
                                    + Ascii.truncate(
                                            slice.uuid()
                                                    .replaceFirst("^MIG-(GPU-[^/]*/)?", "")
                                                    .replace('/', '.'),
                                            8,
                                            ""),
                            Map.of("mig-" + slice.profile(), 1000L),
                            slice.uuid()));
        }

        private DeviceSpec device(String id, Map<String, Long> capacity, String name) {
            return new DeviceSpec(
                    id,
                    null,
                    new Amounts(capacity),
                    model == null ? Map.of(Cards.UUID, name) : Map.of(Cards.UUID, name, Cards.MODEL, model),
                    isBroken());
        }
    }

    List<DeviceSpec> devices() {
        return cards.stream().flatMap(Card::devices).toList();
    }

    /** Whether each id stands for the same card in both. */
    boolean hasIdsOf(KnownCards other) {
        return Lists.transform(cards, card -> card.id() + card.uuid())
                .equals(Lists.transform(other.cards, card -> card.id() + card.uuid()));
    }

    KnownCards after(NvidiaSmi.Listing listing) {
        Map<String, NvidiaSmi.Row> unclaimed = new LinkedHashMap<>();
        listing.rows().stream().filter(row -> row.uuid() != null).forEach(row -> unclaimed.put(row.uuid(), row));
        SortedMap<Integer, Card> next = new TreeMap<>();
        Map<String, Integer> vacated = new HashMap<>();
        for (Card card : cards) {
            NvidiaSmi.Row row = unclaimed.remove(card.uuid());
            next.put(card.number(), row != null ? card.seenAs(row) : isMissed(card, listing) ? card.missed() : card);
            if (row == null && card.address() != null) {
                vacated.put(card.address(), card.number());
            }
        }
        unclaimed.forEach((uuid, row) -> {
            // A card that was put in another's slot takes over its id.
            Integer number = vacated.remove(row.address());
            if (number == null) {
                number = IntStream.iterate(row.index(), any -> any + 1)
                        .filter(it -> !next.containsKey(it))
                        .findFirst()
                        .orElseThrow();
            }
            next.put(
                    number,
                    new Card(
                            number,
                            uuid,
                            row.address(),
                            row.memoryMiB(),
                            row.model(),
                            row.slices(),
                            row.faulty() ? MISSES_TO_BREAK : 0));
        });
        return new KnownCards(List.copyOf(next.values()));
    }

    /** For a card whose UUID is not listed. A row that lacks only that may well be its own. */
    private static boolean isMissed(Card card, NvidiaSmi.Listing listing) {
        List<NvidiaSmi.Row> nameless =
                listing.rows().stream().filter(row -> row.uuid() == null).toList();
        for (NvidiaSmi.Row row : nameless) {
            if (row.address() != null && row.address().equals(card.address())) {
                return row.faulty();
            }
        }
        return listing.lost().contains(card.address())
                || (listing.whole() && nameless.stream().allMatch(row -> row.address() != null || row.faulty()));
    }
}
