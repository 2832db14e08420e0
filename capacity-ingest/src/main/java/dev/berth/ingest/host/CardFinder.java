package dev.berth.ingest.host;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.MoreFiles;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Field;
import dev.berth.core.model.RefusedException;
import dev.berth.ingest.inventory.ImportException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Follows this host's NVIDIA cards, and keeps their ids in a file. One thread may {@link #look} while others ask. */
public final class CardFinder {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private final Path file;
    private final NvidiaSmi smi;
    private volatile KnownCards known;

    /** Writes nothing yet. Throws {@link ImportException} if the directory has a file that cannot be read. */
    public CardFinder(Path stateDirectory, String program, Duration timeout) {
        file = stateDirectory.resolve("cards.json");
        smi = new NvidiaSmi(program, timeout);
        try {
            known = Files.exists(file)
                    ? requireNonNull(JSON.readValue(file.toFile(), KnownCards.class))
                    : KnownCards.NONE;
            DeviceSpec.check(Field.named("file", "cards.json"), known.devices());
        } catch (IOException | RuntimeException e) {
            throw new ImportException(file
                    + " is damaged or cannot be read. Stop the work that has cards here, delete it, and start again.");
        }
    }

    /** As last seen, by this process or an earlier one. */
    public List<DeviceSpec> devices() {
        return known.devices();
    }

    /** Runs nvidia-smi, and returns what an operator should know. A reading that fails changes nothing. */
    public List<String> look() throws InterruptedException {
        List<String> troubles = new ArrayList<>();
        try {
            NvidiaSmi.Listing listing = smi.list();
            listing.lost().forEach(address -> troubles.add("nvidia-smi cannot reach the card at " + address));
            take(known.after(listing), troubles);
        } catch (IOException | RefusedException e) {
            troubles.add("the cards stay as they were last seen. " + e.getMessage());
        }
        known.cards().stream()
                .filter(KnownCards.Card::isBroken)
                .forEach(card -> troubles.add(
                        card.id() + " (" + card.uuid() + ") is gone or faulty, and is reported as broken"));
        return troubles;
    }

    private void take(KnownCards next, List<String> troubles) throws IOException {
        if (next.equals(known)) {
            return;
        }
        // A report that the scheduler refuses would renew no lease.
        DeviceSpec.check(Field.named("program", "nvidia-smi"), next.devices());
        try {
            MoreFiles.createParentDirectories(file);
            Path draft = Files.write(
                    file.resolveSibling("cards.json.new"),
                    JSON.writeValueAsBytes(next),
                    CREATE,
                    TRUNCATE_EXISTING,
                    WRITE,
                    DSYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // The next process could give an id that was never saved to another card.
            if (!next.hasIdsOf(known)) {
                throw new IOException("Cannot save " + file + ": " + e, e);
            }
            troubles.add("cannot save " + file + ": " + e);
        }
        known = next;
    }
}
