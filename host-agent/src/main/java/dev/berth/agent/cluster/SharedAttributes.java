package dev.berth.agent.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.SavedAttributes;
import dev.berth.agent.state.SavedAttributes.Written;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Attribute;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Orders;
import dev.berth.client.api.Resource;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Promotion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attributes that this host's resource agents read and write: the scheduler's, under this host's writes that it has yet
 * to show. Nothing here waits for Kafka. Any thread may call it.
 */
public final class SharedAttributes {
    private static final Logger LOG = LoggerFactory.getLogger(SharedAttributes.class);

    /** A write that another overwrites at once is never shown, so one counts as taken this long after Kafka had it. */
    private static final Duration SETTLING = Duration.ofSeconds(10);

    /** Where writes go. It returns at once, with what completes when Kafka has them. */
    public interface Sink {
        CompletionStage<?> write(Instance writer, List<Attribute> attributes);
    }

    private record Owner(@Nullable String node, @Nullable String workload) {}

    private record Key(Owner owner, String name) {
        static Key of(Attribute attribute) {
            return new Key(new Owner(attribute.node(), attribute.workload()), attribute.name());
        }
    }

    private static final class Unconfirmed {
        final Written written;
        /** Whether an earlier one is on its way, so that the scheduler's value may yet change and change back. */
        final boolean follows;

        boolean sent;
        volatile @Nullable Stopwatch sinceDelivery;

        Unconfirmed(Written written, boolean follows) {
            this.written = written;
            this.follows = follows;
        }

        boolean isSettled() {
            Stopwatch since = sinceDelivery;
            return since != null && since.elapsed().compareTo(SETTLING) > 0;
        }
    }

    private final String node;
    private final StatePaths paths;
    private final LongSupplier epoch;
    private final Sink sink;
    private final SortedSet<String> nodes = new TreeSet<>();
    private final Map<Key, Written> known = new LinkedHashMap<>();
    private final Map<Key, Written> own = new LinkedHashMap<>();
    private final Map<Key, Unconfirmed> unconfirmed = new LinkedHashMap<>();
    /** Those of which the scheduler shows all attributes. */
    private final Set<Owner> shown = new HashSet<>();

    private Collection<Resource> resources = List.of();
    private Set<Instance> heldBack = Set.of();
    private long ordersEpoch;
    private boolean rebooted;
    private volatile boolean unsaved;

    /** Takes over what the last agent knew, and what its copies have written since. */
    public SharedAttributes(String node, StatePaths paths, List<Copy> copies, LongSupplier epoch, Sink sink) {
        this.node = node;
        this.paths = paths;
        this.epoch = epoch;
        this.sink = sink;
        SavedAttributes saved = SavedAttributes.read(paths);
        nodes.add(node);
        nodes.addAll(saved.nodes());
        saved.known().forEach(it -> known.put(Key.of(it.attribute()), it));
        rebooted = saved.rebooted() || !saved.isFromThisBoot();
        if (saved.isFromThisBoot()) {
            saved.own().forEach(it -> own.put(Key.of(it.attribute()), it));
            saved.undelivered().forEach(this::queue);
        } else {
            // What it had yet to send is dropped too: the others have gone on without it.
            saved.own().forEach(it -> known.put(Key.of(it.attribute()), it));
            deleteTransients();
        }
        try {
            StandIns.install(paths);
        } catch (IOException e) {
            LOG.warn(
                    "Resource agents cannot use the stand-ins for Pacemaker's tools in {}: {}",
                    paths.tools(),
                    e.getMessage());
        }
        for (Copy copy : copies) {
            Path left = paths.writes(copy.instance());
            if (saved.isFromThisBoot()) {
                new WriteFile(left, copy.instance(), this).close();
            } else if (Files.exists(left) && !left.toFile().delete()) {
                LOG.warn("Cannot delete {}", left);
            }
        }
        // Until there are orders, the last agent's view of the peers is better than none.
        if (!saved.isFromThisBoot() || saved.nodes().isEmpty()) {
            showPeers();
        }
        save();
    }

    /** Call it before anything is done or acknowledged for these orders. */
    public synchronized void take(Orders orders) {
        boolean newEpoch = orders.epoch() != ordersEpoch;
        if (!newEpoch && Iterables.elementsEqual(resources, orders.resources().values())) {
            return;
        }
        ordersEpoch = orders.epoch();
        resources = orders.resources().values();
        Map<Key, Written> before = Map.copyOf(known);
        learn();
        unconfirmed
                .entrySet()
                .removeIf(it -> it.getValue().sent
                        && shown.contains(it.getKey().owner())
                        && isSame(known.get(it.getKey()), it.getValue().written.attribute())
                        && !(it.getValue().follows
                                && isSame(
                                        before.get(it.getKey()),
                                        it.getValue().written.attribute())));
        if (rebooted) {
            deleteTransients();
            rebooted = false;
        }
        followOwn(newEpoch);
        send();
        showPeers();
        save();
    }

    /** What these copies write is sent only once they are no longer named here. */
    public synchronized void holdBack(Set<Instance> writers) {
        if (!writers.equals(heldBack)) {
            heldBack = Set.copyOf(writers);
            send();
        }
    }

    /** Lets the writes go that the scheduler must have taken by now. */
    public synchronized void tick() {
        for (Unconfirmed write :
                unconfirmed.values().stream().filter(Unconfirmed::isSettled).toList()) {
            Key key = Key.of(write.written.attribute());
            unconfirmed.remove(key);
            if (!shown.contains(key.owner())) {
                known.compute(key, (same, old) -> write.written.attribute().value() == null ? null : write.written);
            }
            unsaved = true;
        }
        if (unsaved) {
            save();
        }
    }

    synchronized void write(Instance writer, List<String> lines) {
        boolean changed = false;
        for (String line : lines) {
            Attribute attribute = view().parse(writer.workload(), line)
                    .filter(this::isWithinLimits)
                    .orElse(null);
            if (attribute == null) {
                LOG.warn(
                        "{} wrote an attribute that is of no known node, or past a limit: {}",
                        writer,
                        Names.printable(Ascii.truncate(line, 100, "...")));
                continue;
            }
            Key key = Key.of(attribute);
            Written written = new Written(writer, attribute);
            if (node.equals(attribute.node())) {
                changed |= !Objects.equals(
                        own.get(key),
                        own.compute(
                                key, (same, old) -> attribute.forever() || attribute.value() == null ? null : written));
            }
            // Of an owner that is not shown, the scheduler may have a value that this host has never seen.
            boolean sure = shown.contains(key.owner()) || known.containsKey(key) || unconfirmed.containsKey(key);
            if (!sure || !isSame(present().get(key), attribute)) {
                queue(written);
                changed = true;
            }
        }
        if (changed) {
            send();
            save();
        }
    }

    private void learn() {
        shown.clear();
        for (Resource resource : resources) {
            shown.add(new Owner(null, resource.workload()));
            resource.peers().forEach(peer -> shown.add(new Owner(peer.node(), null)));
            resource.peers().forEach(peer -> nodes.add(peer.node()));
            if (resource.only() != null && !resource.peers().isEmpty()) {
                nodes.addAll(resource.only());
            }
        }
        // Another node without a peer counts as down, and keeps what outlasts that.
        known.entrySet().removeIf(it -> {
            Attribute attribute = it.getValue().attribute();
            return shown.contains(it.getKey().owner())
                    || attribute.node() == null
                    || !(attribute.forever() || attribute.node().equals(node));
        });
        for (Resource resource : resources) {
            Instance by = new Instance(resource.workload(), 0);
            resource.attributes().forEach(attribute -> known.put(Key.of(attribute), new Written(by, attribute)));
        }
    }

    /** A fencing may have cleared them between two epochs. What another has written over them since must stand. */
    private void followOwn(boolean newEpoch) {
        boolean lost = resources.stream()
                .flatMap(it -> it.peers().stream())
                .anyMatch(peer -> peer.lost() && peer.node().equals(node));
        for (Written written : List.copyOf(own.values())) {
            Key key = Key.of(written.attribute());
            boolean isShown = shown.contains(key.owner());
            // No fencing clears what is for ever, and a score means nothing without its copy.
            boolean mayBeMissing = isShown
                    ? !known.containsKey(key)
                    : !written.attribute().forever()
                            && Promotion.scoredBy(written.attribute().name()) == null;
            if (newEpoch && mayBeMissing) {
                queue(written);
            } else if (isShown
                    && !unconfirmed.containsKey(key)
                    && !isSame(known.get(key), written.attribute())
                    && (!lost || known.containsKey(key))) {
                own.remove(key);
            }
        }
    }

    /** Those of this node, but for what was written since the reboot. */
    private void deleteTransients() {
        known.forEach((key, it) -> {
            if (node.equals(it.attribute().node()) && !it.attribute().forever() && !unconfirmed.containsKey(key)) {
                queue(new Written(it.by(), it.attribute().deleted()));
            }
        });
    }

    private void queue(Written written) {
        Key key = Key.of(written.attribute());
        Unconfirmed earlier = unconfirmed.remove(key);
        unconfirmed.put(key, new Unconfirmed(written, earlier != null));
    }

    /** Only with this epoch's orders: an agent that does not have the node must not speak for it. */
    private void send() {
        if (ordersEpoch != epoch.getAsLong()) {
            return;
        }
        Deque<Unconfirmed> unsent = unconfirmed.values().stream()
                .filter(it -> !it.sent && !heldBack.contains(it.written.by()))
                .collect(toCollection(ArrayDeque::new));
        while (!unsent.isEmpty()) {
            Instance by = unsent.getFirst().written.by();
            List<Unconfirmed> batch = unsent.stream()
                    .takeWhile(it -> it.written.by().equals(by))
                    .limit(Limits.LABELS)
                    .toList();
            batch.forEach(it -> unsent.removeFirst().sent = true);
            var unused = sink.write(
                            by, batch.stream().map(it -> it.written.attribute()).toList())
                    .thenRun(() -> {
                        batch.forEach(it -> it.sinceDelivery = Stopwatch.createStarted());
                        unsaved = true;
                    });
        }
    }

    /** The scheduler's limits, since no host hears of a refusal. */
    private boolean isWithinLimits(Attribute attribute) {
        Key key = Key.of(attribute);
        if (key.name().isEmpty()
                || key.name().length() > Limits.NAME_LENGTH
                || CharMatcher.javaIsoControl().matchesAnyOf(key.name())) {
            return false;
        }
        if (attribute.value() == null) {
            return present().containsKey(key) || unconfirmed.size() < Limits.LABELS;
        }
        IntSummaryStatistics lengths = Stream.concat(
                        Stream.of(attribute),
                        present().entrySet().stream()
                                .filter(it -> it.getKey().owner().equals(key.owner())
                                        && !it.getKey().equals(key))
                                .map(it -> it.getValue().attribute()))
                .mapToInt(it -> it.name().length() + requireNonNull(it.value()).length())
                .summaryStatistics();
        return attribute.value().length() <= Limits.LABEL_VALUE_LENGTH
                && lengths.getCount() <= Limits.LABELS
                && lengths.getSum() <= Limits.ATTRIBUTES_LENGTH;
    }

    private Map<Key, Written> present() {
        Map<Key, Written> all = new LinkedHashMap<>(known);
        unconfirmed.forEach((key, it) ->
                all.compute(key, (same, old) -> it.written.attribute().value() == null ? null : it.written));
        return all;
    }

    private static boolean isSame(@Nullable Written present, Attribute attribute) {
        return present == null ? attribute.value() == null : present.attribute().equals(attribute);
    }

    private ClusterView view() {
        return new ClusterView(node, nodes, resources);
    }

    private void save() {
        unsaved = false;
        try {
            view().writeAttributes(paths, present().values().stream().map(Written::attribute));
            SavedAttributes.of(
                            rebooted,
                            List.copyOf(nodes),
                            List.copyOf(known.values()),
                            List.copyOf(own.values()),
                            unconfirmed.values().stream()
                                    .filter(it -> it.sinceDelivery == null)
                                    .map(it -> it.written)
                                    .toList())
                    .write(paths);
        } catch (IOException e) {
            LOG.warn("Cannot save the attributes, so resource agents may read old ones: {}", e.getMessage());
        }
    }

    private void showPeers() {
        try {
            view().writePeers(paths);
        } catch (IOException e) {
            LOG.warn("Cannot save the peers, so resource agents may read old ones: {}", e.getMessage());
        }
    }
}
