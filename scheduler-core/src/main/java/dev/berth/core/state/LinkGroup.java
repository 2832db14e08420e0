package dev.berth.core.state;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Affinity;

/** Links that differ only in their owner. However many workloads state a rule on a label, they are looked at as one. */
public final class LinkGroup {
    /** With the place among its owner's links, so that no workload is in a group twice. */
    record Key(int index, Link.Kind kind, Affinity rule) {}

    final Key key;
    final Selector selector;
    private final Crowd owners;

    LinkGroup(Key key, Selector selector) {
        this.key = key;
        this.selector = selector;
        // An instance that is failing neither draws its target nor drives it away.
        this.owners = new Crowd(!key.rule.isHard(), null);
    }

    public Crowd owners() {
        return owners;
    }

    /** The link of the oldest owner, which speaks for all in whatever does not concern the owner. */
    public Link first() {
        return owners.workloads().first().links.get(key.index);
    }

    public Iterable<Link> links() {
        return Iterables.transform(owners.workloads(), owner -> owner.links.get(key.index));
    }

    boolean isNeed() {
        return key.kind != Link.Kind.APART && key.rule.isHard();
    }

    boolean isHard(Link.Kind kind) {
        return key.kind == kind && key.rule.isHard();
    }
}
