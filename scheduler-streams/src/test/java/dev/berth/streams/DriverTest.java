package dev.berth.streams;

import dev.berth.devstack.LocalRegistry;
import dev.berth.streams.records.Codecs;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a driver of its own. */
public abstract class DriverTest {
    static LocalRegistry registry;
    private static Codecs codecs;

    public Driver driver;

    @BeforeAll
    static void startRegistry(@TempDir Path directory) {
        registry = LocalRegistry.start(directory, 0);
        codecs = Driver.codecs(registry);
    }

    @AfterAll
    static void stopRegistry() {
        registry.close();
    }

    @BeforeEach
    void startDriver(@TempDir Path directory) {
        driver = new Driver(codecs, directory);
    }

    @AfterEach
    void stopDriver() {
        driver.close();
    }
}
