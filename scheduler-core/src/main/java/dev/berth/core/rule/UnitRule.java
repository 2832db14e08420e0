package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Of the candidates for one member of a unit, only those on which the most members could run. */
public final class UnitRule implements NodeRule {
    public record FewerFit(int members, int fitHere, int fitElsewhere) implements Rejection {
        @Override
        public String rule() {
            return "unit";
        }

        @Override
        public String detail() {
            return fitHere + " of its unit's " + members + " members could run there, and " + fitElsewhere
                    + " elsewhere";
        }
    }

    /** Without {@code rules}, a member that cannot start anywhere. */
    private record Member(
            Instance instance,
            @Nullable Rules rules,
            @Nullable ApartRule apart,
            List<Workload> targets,
            List<Bond> bonds) {}

    /** A hard {@code with}. It is met by a member that it targets, or else by what is placed. */
    private record Bond(
            Link link, Domains domains, @Nullable WithRule asPlaced) {}

    private final List<Member> members = new ArrayList<>();
    private final NodeTable nodes;
    private final Instance seeker;
    private final List<Workload> counted = new ArrayList<>();
    private final List<Demand> added = new ArrayList<>();
    private final int[] fitting;
    private int most;

    public UnitRule(Pool pool, Unit unit, Instance seeker, NodeList candidates, boolean byChoice) {
        this.nodes = pool.nodes();
        this.seeker = seeker;
        for (Instance instance : unit.members()) {
            Workload workload = instance.workload();
            List<Workload> targets = Unit.targets(workload);
            boolean mayStart = !instance.isFrozen()
                    && !workload.state().deferred()
                    && DependencyCount.allMet(pool, workload, DependencyCount.Counting.WANTED);
            // Its ties to other members are judged by counting, as those are not placed yet.
            Rules rules = Rules.standing(pool, workload)
                    .and(RoleApartRule.prepare(pool, workload))
                    .and(workload.spec().within() == null ? null : WithinRule.of(pool, workload))
                    .and(pool.reservations().isEmpty() ? null : new ReservationRule(pool, workload))
                    .and(HoldRule.prepare(pool, instance, byChoice));

            members.add(new Member(
                    instance,
                    mayStart ? rules : null,
                    ApartRule.prepare(pool, workload),
                    targets,
                    bonds(pool, workload)));
        }
        fitting = new int[pool.nodes().slots()];
        for (int i = 0; i < candidates.size(); i++) {
            int slot = candidates.get(i);
            fitting[slot] = count(slot);
            most = Math.max(most, fitting[slot]);
        }
    }

    private static List<Bond> bonds(Pool pool, Workload workload) {
        List<Bond> bonds = new ArrayList<>();
        for (Link link : workload.links()) {
            if (link.isHard(Link.Kind.WITH)) {
                bonds.add(new Bond(
                        link, pool.nodes().domains(link.rule().by()), WithRule.over(pool, workload, link::equals)));
            }
        }
        return bonds;
    }

    private boolean holds(Bond bond, int slot) {
        boolean byMember = !bond.link.isOfRole() && counted.stream().anyMatch(bond.link::targets);
        return byMember ? bond.domains.of(slot) != Domains.NONE : bond.asPlaced == null || bond.asPlaced.allows(slot);
    }

    /** Greedily, targets first. */
    private int count(int slot) {
        counted.clear();
        added.clear();
        counted.add(seeker.workload());
        added.add(seeker.workload().demand());
        for (Member member : members) {
            Instance instance = member.instance;
            if (instance.isPlaced() ? instance.node().slot() == slot : instance != seeker && couldJoin(member, slot)) {
                counted.add(instance.workload());
                if (!instance.isPlaced()) {
                    added.add(instance.workload().demand());
                }
            }
        }
        return counted.size();
    }

    private boolean couldJoin(Member member, int slot) {
        ApartRule apart = member.apart;
        Node node = nodes.at(slot);
        return member.rules != null
                && member.instance.mayPullTo(node)
                && counted.containsAll(member.targets)
                && member.rules.allow(slot)
                && member.bonds.stream().allMatch(bond -> holds(bond, slot))
                && (apart == null
                        || (apart.allows(slot) && counted.stream().noneMatch(other -> apart.bars(other, slot))))
                && member.instance.workload().demand().hasRoomBeside(added, slot);
    }

    @Override
    public boolean allows(int slot) {
        return fitting[slot] == most;
    }

    @Override
    public Rejection reject(int slot) {
        return new FewerFit(members.size(), fitting[slot], most);
    }
}
