package example;

import dev.berth.client.api.Ability;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Amount;
import dev.berth.client.api.ClientSettings;
import dev.berth.client.api.HostSession;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Orders;
import dev.berth.client.api.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A node on which an instance runs for as long as it has a file in a folder. Put your own start and stop where the
 * files are written and deleted.
 */
public final class FileHost {
    private FileHost() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length != 2) {
            System.err.println("Usage: FileHost NODE FOLDER");
            System.exit(2);
        }
        Path folder = Path.of(args[1]).toAbsolutePath();
        String agent = InetAddress.getLocalHost().getHostName() + ":" + folder;
        serve(ClientSettings.fromEnvironment().forHost(args[0]).withAgent(agent), folder);
    }

    /** Runs until its thread is interrupted, or another host turns out to have the node. */
    public static void serve(HostSettings host, Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        Lease lease = Lease.of(Duration.ofSeconds(30));
        Inventory size = Inventory.builder()
                .capacity("slots", Amount.of(10))
                .abilities(Set.of(Ability.FENCE))
                .build();
        try (HostSession session = HostSession.open(host, lease, () -> size)) {
            long epoch = 0;
            while (session.refusal().isEmpty()) {
                Orders orders = session.poll(Duration.ofMillis(200)).orElse(null);
                if (epoch != lease.epoch()) {
                    // The lease has run out, or this is the start and nothing is known of the last one.
                    epoch = lease.epoch();
                    fence(folder, session);
                }
                if (orders != null && orders.epoch() == epoch) {
                    apply(orders, folder, session);
                }
            }
            deleteAllBut(folder, "*.{run,fence}", Set.of());
            throw new IOException(session.refusal().orElseThrow());
        }
    }

    /** Deleting takes no time, so it needs no order. Slower work stops before that which its start is {@code after}. */
    private static void fence(Path folder, HostSession session) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.fence")) {
            for (Path file : files) {
                String generation = Files.readString(file);
                Files.delete(file);
                if (!generation.isEmpty()) {
                    session.ack(
                            instance(file),
                            Long.parseLong(generation),
                            Outcome.INTERRUPTED,
                            AckDetail.of("its host's lease ran out"));
                }
            }
        }
    }

    private static void apply(Orders orders, Path folder, HostSession session) throws IOException {
        Set<Path> wanted = new HashSet<>();
        // What has an order from a later release stays as it is.
        for (Instance instance : orders.unknown()) {
            wanted.add(file(folder, instance, ".run"));
            wanted.add(file(folder, instance, ".fence"));
        }
        List<Order> known = orders.byInstance().values().stream()
                .filter(order -> !orders.unknown().contains(order.instance()))
                .toList();
        for (Order order : known) {
            if (order instanceof Order.Start start && mayRun(start, orders)) {
                // Work that becomes fence work, or is frozen, runs on under its other name.
                Path other = file(folder, start.instance(), start.fenceEpoch() == 0 ? ".fence" : ".run");
                if (Files.exists(other)) {
                    Files.move(other, file(folder, start), StandardCopyOption.ATOMIC_MOVE);
                }
                wanted.add(file(folder, start));
            }
        }
        deleteAllBut(folder, "*.{run,fence}", wanted);
        for (Order order : known) {
            if (order instanceof Order.Start start && mayRun(start, orders)) {
                start(start, file(folder, start), session);
            } else if (order instanceof Order.Stop stop && stop.awaited()) {
                session.ack(stop, Outcome.STOPPED);
            }
        }
    }

    private static void start(Order.Start start, Path file, HostSession session) throws IOException {
        if (start.frozen() && !Files.exists(file)) {
            return;
        }
        if (start.run() != null) {
            session.ack(
                    start.instance(),
                    start.generation(),
                    Outcome.FAILED,
                    new AckDetail("this host runs no command or resource agent", null, true));
            return;
        }
        String generation = Long.toString(start.generation());
        try {
            if (!Files.exists(file) || !Files.readString(file).equals(generation)) {
                Files.writeString(file, generation);
            }
            session.ack(start, Outcome.STARTED);
        } catch (IOException e) {
            // Failed means cleaned up.
            if (Files.exists(file)) {
                Files.delete(file);
            }
            session.ack(start.instance(), start.generation(), Outcome.FAILED, AckDetail.of(e.toString()));
        }
    }

    private static boolean mayRun(Order.Start start, Orders orders) {
        return start.fenceEpoch() == 0 || start.fenceEpoch() == orders.epoch();
    }

    private static Path file(Path folder, Order.Start start) {
        return file(folder, start.instance(), start.fenceEpoch() == 0 ? ".run" : ".fence");
    }

    /** A workload's name may hold any character, a slash too. */
    private static Path file(Path folder, Instance instance, String suffix) {
        String name = URLEncoder.encode(instance.workload(), StandardCharsets.UTF_8) + "-" + instance.number();
        return folder.resolve(name + suffix);
    }

    private static Instance instance(Path file) {
        String name = file.getFileName().toString();
        int dash = name.lastIndexOf('-');
        return new Instance(
                URLDecoder.decode(name.substring(0, dash), StandardCharsets.UTF_8),
                Integer.parseInt(name.substring(dash + 1, name.lastIndexOf('.'))));
    }

    private static void deleteAllBut(Path folder, String glob, Set<Path> kept) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
            for (Path file : files) {
                if (!kept.contains(file)) {
                    Files.delete(file);
                }
            }
        }
    }
}
