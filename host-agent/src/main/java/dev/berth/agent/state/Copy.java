package dev.berth.agent.state;

import com.google.auto.value.AutoBuilder;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Clone;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Run;
import dev.berth.core.model.MetaParameters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One life of an instance on this host.
 *
 * @param token marks its processes, and stays the same when it is adopted under a new generation
 * @param fenceEpoch for {@code fence} work the epoch that it may not outlive, else 0
 * @param after the workloads that it must stop before, at a lease's end
 * @param logStart where its output begins in the instance's log
 * @param ending how it ended, or will have once it is stopped
 * @param endedBy the cause of that ending
 * @param stuckBy why it is stuck or unclear
 * @param hasRun whether it was ever seen running, or may have been started by another
 * @param reported whether Kafka has the ack of its interruption
 * @param suffix the number in the name that its resource agent knows it by, or null if that is bare. It never changes
 * @param copies null unless it runs as one of a clone
 * @param peers the workload's other copies, as it was last told of them
 */
public record Copy(
        Instance instance,
        long generation,
        @Nullable Run run,
        String token,
        long fenceEpoch,
        List<String> after,
        boolean frozen,
        long logStart,
        Stage stage,
        Ending ending,
        AckDetail endedBy,
        AckDetail stuckBy,
        boolean hasRun,
        boolean reported,
        @Nullable Integer suffix,
        @Nullable Clone copies,
        Promotion promotion,
        List<Resource.Peer> peers,
        Grant grant) {
    public enum Promotion {
        UNPROMOTED,
        /** A change of role has begun and is not known to have ended, or nothing is known. */
        UNSURE,
        PROMOTED
    }

    public enum Stage {
        STARTING,
        RUNNING,
        /** Another may have started it, and the agent may not look or cannot tell. It is left alone. */
        UNCLEAR,
        STOPPING,
        STUCK,
        ENDED
    }

    public enum Ending {
        STOPPED,
        FINISHED,
        FAILED,
        /** By the agent, for no fault of its own and with no order: the same generation may begin again. */
        INTERRUPTED
    }

    public static Copy starting(Order.Start start) {
        return new Copy(
                start.instance(),
                start.generation(),
                start.run(),
                UUID.randomUUID().toString(),
                start.fenceEpoch(),
                start.after(),
                false,
                0,
                Stage.STARTING,
                Ending.STOPPED,
                AckDetail.NONE,
                AckDetail.NONE,
                false,
                false,
                isUnique(start.run(), start.copies()) ? start.instance().number() : null,
                start.copies(),
                Promotion.UNPROMOTED,
                List.of(),
                new Grant(start.devices(), start.cards(), start.gang()));
    }

    /** Whether its instances have names of their own, as they must if one node may hold several. */
    public static boolean isUnique(@Nullable Run run, @Nullable Clone copies) {
        return copies != null && meta(run, "globally_unique", copies.nodeMax() > 1);
    }

    private static boolean meta(@Nullable Run run, String name, boolean otherwise) {
        return run instanceof Run.Ocf ocf ? MetaParameters.flag(ocf.params(), name, otherwise) : otherwise;
    }

    public Copy numbered(@Nullable Integer number) {
        return edit().suffix(number).build();
    }

    public Copy with(Promotion next) {
        return edit().promotion(next).build();
    }

    /** Its own instance is left out. */
    public Copy toldOf(List<Resource.Peer> all) {
        return edit().peers(all.stream()
                        .filter(peer -> peer.instance() != instance.number())
                        .toList())
                .build();
    }

    /** What was started alone becomes a clone only to take a role: as one, its resource agent may refuse even to stop it. */
    public Copy withCopiesOf(Order.Start start) {
        Clone next = start.copies();
        if (next == null) {
            return copies == null ? this : edit().copies(new Clone(1, 1, 0)).build();
        }
        return copies == null && next.promotedMax() == 0
                ? this
                : edit().copies(next).build();
    }

    public Copy loggedFrom(long offset) {
        return edit().logStart(offset).build();
    }

    public Copy running() {
        return edit().stage(Stage.RUNNING).hasRun(true).build();
    }

    public Copy unclear(AckDetail why) {
        return edit().stage(Stage.UNCLEAR).stuckBy(why).hasRun(true).build();
    }

    public Copy stopping(Ending how, AckDetail why) {
        return edit().stage(Stage.STOPPING).ending(how).endedBy(why).build();
    }

    /** The scheduler will hear that it is stuck, so it must also hear when that is over, which no interruption tells. */
    public Copy stuck(AckDetail why) {
        return edit().stage(Stage.STUCK)
                .ending(ending == Ending.INTERRUPTED ? Ending.FAILED : ending)
                .stuckBy(why)
                .build();
    }

    public Copy ended() {
        return edit().stage(Stage.ENDED).build();
    }

    public Copy asReported() {
        return edit().reported(true).build();
    }

    public Copy heldBy(long epoch) {
        return edit().fenceEpoch(epoch).build();
    }

    /** Adoption never renews a hold: work from an epoch that is over must still stop. */
    public Copy adoptedAs(Order.Start start, long epoch) {
        return edit().generation(start.generation())
                .fenceEpoch(start.fenceEpoch() == 0 ? 0 : isFence() ? fenceEpoch : epoch)
                .run(run != null && run.isSameWorkAs(start.run()) ? start.run() : run)
                .after(start.after())
                .frozen(start.frozen())
                .build();
    }

    /** With the stop that a guard has begun or finished, if its record is of this very copy. */
    Copy withStopOf(Copy guards) {
        return mayBeRunning() && guards.token.equals(token)
                ? edit().stage(guards.stage)
                        .ending(guards.ending)
                        .endedBy(guards.endedBy)
                        .stuckBy(guards.stuckBy)
                        .build()
                : this;
    }

    public boolean mayBeRunning() {
        return stage != Stage.ENDED;
    }

    public boolean stopHasBegun() {
        return stage == Stage.STOPPING || stage == Stage.STUCK;
    }

    /** Whether the scheduler is to be told {@code stuck}. */
    public boolean countsAsStuck() {
        return stage == Stage.STUCK || stage == Stage.UNCLEAR;
    }

    public boolean endedAs(Ending how) {
        return stage == Stage.ENDED && ending == how;
    }

    public boolean mayBePromoted() {
        return promotion != Promotion.UNPROMOTED;
    }

    /** Whether its resource agent promotes and demotes it. One whose workload has lost its roles has them until it is demoted. */
    public boolean hasRoles() {
        return run instanceof Run.Ocf && (mayBePromoted() || (copies != null && copies.promotedMax() > 0));
    }

    public boolean isNotified() {
        return copies != null && meta(run, "notify", hasRoles());
    }

    /** What the workload gives for its monitor in its present role. A primary's falls back on the other. */
    public Optional<Duration> forMonitor(Map<String, Duration> byAction) {
        return Optional.ofNullable(mayBePromoted() ? byAction.get("monitor_promoted") : null)
                .or(() -> Optional.ofNullable(byAction.get("monitor")));
    }

    public Duration monitorInterval(Duration otherwise) {
        return run instanceof Run.Ocf ocf ? forMonitor(ocf.intervals()).orElse(otherwise) : otherwise;
    }

    public boolean isFence() {
        return fenceEpoch != 0;
    }

    public boolean needsGuard() {
        return isFence() && mayBeRunning();
    }

    public boolean outlives(long epoch) {
        return needsGuard() && fenceEpoch != epoch;
    }

    private Builder edit() {
        return new AutoBuilder_Copy_Builder(this);
    }

    @AutoBuilder
    interface Builder {
        Builder instance(Instance value);

        Builder generation(long value);

        Builder run(@Nullable Run value);

        Builder token(String value);

        Builder fenceEpoch(long value);

        Builder after(List<String> value);

        Builder frozen(boolean value);

        Builder logStart(long value);

        Builder stage(Stage value);

        Builder ending(Ending value);

        Builder endedBy(AckDetail value);

        Builder stuckBy(AckDetail value);

        Builder hasRun(boolean value);

        Builder reported(boolean value);

        Builder suffix(@Nullable Integer value);

        Builder copies(@Nullable Clone value);

        Builder promotion(Promotion value);

        Builder peers(List<Resource.Peer> value);

        Builder grant(Grant value);

        Copy build();
    }
}
