package dev.berth.devstack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Keeps a data directory to one service of a kind. The system frees it when the process dies. */
final class DirectoryLock implements AutoCloseable {
    // Closing any channel to a file drops the whole process's lock on it, so a held file is never opened again.
    private static final Set<Path> HELD = new HashSet<>();

    private final Path file;
    private final FileChannel channel;

    private DirectoryLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static DirectoryLock acquire(Path directory, String service) {
        synchronized (HELD) {
            try {
                if (!Files.isDirectory(directory)) {
                    Files.createDirectories(directory);
                }
                Path file = directory.toRealPath().resolve(service.replace(' ', '-') + ".lock");
                if (!HELD.contains(file)) {
                    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
                    if (channel.tryLock() != null) {
                        HELD.add(file);
                        return new DirectoryLock(file, channel);
                    }
                    channel.close();
                }
                throw new DevStackException.DirectoryInUse(service, directory);
            } catch (IOException e) {
                throw new DevStackException(
                        "The " + service + " cannot keep its data in " + directory
                                + ". Choose a directory that you can write to.",
                        e);
            }
        }
    }

    @Override
    public void close() {
        synchronized (HELD) {
            try {
                if (channel.isOpen()) {
                    HELD.remove(file);
                    channel.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
