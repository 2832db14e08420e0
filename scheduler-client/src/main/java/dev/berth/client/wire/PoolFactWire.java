package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.required;

import com.google.common.collect.Maps;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.AveragedUse;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.InstanceId;
import dev.berth.schemas.avro.PoolFactKind;
import dev.berth.schemas.avro.SharePart;
import java.time.Duration;
import java.util.Map;

/** Facts about a pool as a whole. */
final class PoolFactWire {
    private PoolFactWire() {}

    static dev.berth.schemas.avro.PoolFact toAvro(PoolFact fact, long timeMs) {
        dev.berth.schemas.avro.PoolFact avro = new dev.berth.schemas.avro.PoolFact();
        avro.setGroup(GroupSpec.ROOT);
        if (fact instanceof PoolFact.PolicySet set) {
            avro.setKind(PoolFactKind.POLICY_SET);
            avro.setPolicy(PolicyWire.toAvro(set.policy()));
        } else if (fact instanceof PoolFact.HoldSet set) {
            avro.setKind(PoolFactKind.HOLD_SET);
            avro.setHold(toAvro(Hold.of(set)));
        } else if (fact instanceof PoolFact.PassGivenUp) {
            avro.setKind(PoolFactKind.PASS_GIVEN_UP);
        } else if (fact instanceof PoolFact.PoolRemoved) {
            avro.setKind(PoolFactKind.REMOVED);
        } else if (fact instanceof PoolFact.HoldEnded ended) {
            avro.setKind(PoolFactKind.HOLD_ENDED);
            avro.setGroup(ended.group());
        } else if (fact instanceof PoolFact.ReservationSet set) {
            avro.setKind(PoolFactKind.RESERVATION_SET);
            avro.setReservation(ReservationWire.toAvro(set.reservation()));
        } else if (fact instanceof PoolFact.ReservationRemoved removed) {
            avro.setKind(PoolFactKind.RESERVATION_REMOVED);
            avro.setReservationName(removed.reservation());
        } else if (fact instanceof PoolFact.WindowOpened opened) {
            avro.setKind(PoolFactKind.WINDOW_OPENED);
            avro.setReservationName(opened.reservation());
        } else if (fact instanceof PoolFact.WindowClosed closed) {
            avro.setKind(PoolFactKind.WINDOW_CLOSED);
            avro.setReservationName(closed.reservation());
        } else if (fact instanceof PoolFact.RebalanceSet set) {
            avro.setKind(PoolFactKind.REBALANCE_SET);
            avro.setMovesLeft(set.movesLeft());
        } else if (fact instanceof PoolFact.RebalanceRested) {
            avro.setKind(PoolFactKind.REBALANCE_RESTED);
        } else if (fact instanceof PoolFact.ShareSet set) {
            avro.setKind(PoolFactKind.SHARE_SET);
            avro.setShare(new dev.berth.schemas.avro.Share(
                    set.group(),
                    set.user(),
                    set.average(),
                    set.use(),
                    timeMs,
                    set.halfLife().toMillis(),
                    partsToAvro(set.others())));
        } else if (fact instanceof PoolFact.DemandCounted set) {
            avro.setKind(PoolFactKind.DEMAND_COUNTED);
            avro.setCommonDemand(toAvro(new CommonDemand(set.place(), set.demand(), set.instances())));
        } else if (fact instanceof PoolFact.BrakeSet set) {
            avro.setKind(PoolFactKind.BRAKE_SET);
            avro.setBraking(set.on());
        } else {
            avro.setKind(PoolFactKind.WARNED);
            avro.setWarning(((PoolFact.Warned) fact).text());
        }
        return avro;
    }

    static PoolFact fact(dev.berth.schemas.avro.PoolFact avro) {
        return switch (avro.getKind()) {
            case POLICY_SET -> new PoolFact.PolicySet(PolicyWire.policy(required(avro.getPolicy(), "policy")));
            case HOLD_SET -> {
                Hold hold = hold(required(avro.getHold(), "hold"));
                yield new PoolFact.HoldSet(hold.group(), hold.holder(), hold.nodes(), hold.fromMs(), hold.sinceSeq());
            }
            case PASS_GIVEN_UP -> new PoolFact.PassGivenUp();
            case REMOVED -> new PoolFact.PoolRemoved();
            case HOLD_ENDED -> new PoolFact.HoldEnded(avro.getGroup());
            case RESERVATION_SET ->
                new PoolFact.ReservationSet(
                        ReservationWire.reservation(required(avro.getReservation(), "reservation")));
            case RESERVATION_REMOVED -> new PoolFact.ReservationRemoved(reservationName(avro));
            case WINDOW_OPENED -> new PoolFact.WindowOpened(reservationName(avro));
            case WINDOW_CLOSED -> new PoolFact.WindowClosed(reservationName(avro));
            case REBALANCE_SET -> new PoolFact.RebalanceSet(required(avro.getMovesLeft(), "movesLeft"));
            case REBALANCE_RESTED -> new PoolFact.RebalanceRested();
            case SHARE_SET -> {
                var share = required(avro.getShare(), "share");
                yield new PoolFact.ShareSet(
                        share.getGroup(),
                        share.getUser(),
                        share.getAverage(),
                        share.getUse(),
                        Duration.ofMillis(share.getHalfLifeMs()),
                        parts(share));
            }
            case DEMAND_COUNTED -> {
                CommonDemand common = commonDemand(required(avro.getCommonDemand(), "commonDemand"));
                yield new PoolFact.DemandCounted(common.place(), common.demand(), common.instances());
            }
            case BRAKE_SET -> new PoolFact.BrakeSet(avro.getBraking());
            case WARNED -> new PoolFact.Warned(required(avro.getWarning(), "warning"));
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }

    private static String reservationName(dev.berth.schemas.avro.PoolFact avro) {
        return required(avro.getReservationName(), "reservationName");
    }

    static dev.berth.schemas.avro.Hold toAvro(Hold hold) {
        return new dev.berth.schemas.avro.Hold(
                hold.holder().workload(),
                hold.holder().number(),
                hold.nodes(),
                hold.group(),
                hold.fromMs(),
                hold.sinceSeq());
    }

    static Hold hold(dev.berth.schemas.avro.Hold avro) {
        return new Hold(
                avro.getGroup(),
                new InstanceId(avro.getWorkload(), avro.getInstance()),
                avro.getNodes(),
                avro.getFromMs(),
                avro.getSinceSeq());
    }

    static dev.berth.schemas.avro.CommonDemand toAvro(CommonDemand common) {
        return new dev.berth.schemas.avro.CommonDemand(
                common.place(), common.demand().thousandths(), common.instances());
    }

    static CommonDemand commonDemand(dev.berth.schemas.avro.CommonDemand avro) {
        return new CommonDemand(avro.getPlace(), new Amounts(avro.getDemand()), avro.getInstances());
    }

    static Map<String, SharePart> partsToAvro(Map<String, AveragedUse> parts) {
        return Maps.transformValues(parts, part -> new SharePart(part.average(), part.use()));
    }

    static Map<String, AveragedUse> parts(dev.berth.schemas.avro.Share share) {
        return Maps.transformValues(share.getOthers(), part -> new AveragedUse(part.getAverage(), part.getUse()));
    }
}
