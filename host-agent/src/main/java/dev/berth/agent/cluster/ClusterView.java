package dev.berth.agent.cluster;

import static dev.berth.agent.state.StatePaths.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.xml.XmlEscapers;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Attribute;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import dev.berth.core.model.Promotion;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Stream;

/**
 * The pool as the stand-ins show it, under the names that resource agents are given. An attribute is a line with tabs between
 * its section ({@code status}, {@code nodes} or {@code crm_config}), its owner, its name and, unless it is deleted, its value.
 *
 * @param self this host's node
 * @param nodes that, and all that have had a peer
 */
record ClusterView(String self, SortedSet<String> nodes, Collection<Resource> resources) {
    private static final String SCORE = Promotion.scoreName("");

    /** Empty if the line names no known node, or is none that a stand-in writes. */
    Optional<Attribute> parse(String workload, String line) {
        List<String> fields = Splitter.on('\t').limit(4).splitToList(line);
        if (fields.size() < 3) {
            return Optional.empty();
        }
        String name = fields.get(2).equals(SCORE + plain(workload)) ? SCORE + workload : fields.get(2);
        String value = fields.size() == 4 ? fields.get(3) : null;
        if (fields.get(0).equals("crm_config")) {
            return Optional.of(Attribute.ofWorkload(workload, name, value));
        }
        return nodes.stream()
                .filter(node -> plain(node).equals(fields.get(1)))
                .findFirst()
                .map(node -> Attribute.ofNode(node, name, value, fields.get(0).equals("nodes")));
    }

    void writeAttributes(StatePaths paths, Stream<Attribute> attributes) throws IOException {
        StandIns.replace(
                paths.cluster().resolve("attributes"),
                attributes.flatMap(this::line).collect(joining()),
                "rw-------");
    }

    void writePeers(StatePaths paths) throws IOException {
        Set<String> online = online();
        StandIns.replace(
                paths.cluster().resolve("nodes"),
                nodes.stream()
                        .map(node -> id(node) + " " + plain(node) + (online.contains(node) ? " member\n" : " lost\n"))
                        .collect(joining()),
                "rw-------");
        StandIns.replace(paths.cluster().resolve("status.xml"), status(online), "rw-------");
    }

    private Stream<String> line(Attribute attribute) {
        String name = attribute.name().startsWith(SCORE)
                ? SCORE + plain(attribute.name().substring(SCORE.length()))
                : attribute.name();
        String owner = attribute.node() == null
                ? "crm_config\t" + plain(requireNonNull(attribute.workload()))
                : (attribute.forever() ? "nodes\t" : "status\t") + plain(attribute.node());
        return Stream.ofNullable(attribute.value())
                .map(value -> owner + "\t" + name + "\t" + value.replace('\n', ' ') + "\n");
    }

    private Set<String> online() {
        return Stream.concat(
                        Stream.of(self),
                        resources.stream()
                                .flatMap(it -> it.peers().stream())
                                .filter(peer -> !peer.lost())
                                .map(Peer::node))
                .collect(toSet());
    }

    /** As crm_mon prints it. Resource agents search it line by line, and rely on the order of the attributes. */
    private String status(Set<String> online) {
        StringBuilder xml = new StringBuilder("<pacemaker-result request=\"crm_mon\">\n  <nodes>\n");
        nodes.forEach(node -> xml.append("    <node name=\"%s\" id=\"%s\" online=\"%s\" type=\"member\"/>\n"
                .formatted(plain(node), id(node), online.contains(node))));
        xml.append("  </nodes>\n  <resources>\n");
        for (Resource resource : resources) {
            resource.peers().stream()
                    .filter(peer -> peer.state() != State.STARTING)
                    .forEach(peer -> xml.append(element(resource, peer)));
        }
        return xml + "  </resources>\n</pacemaker-result>\n";
    }

    private static String element(Resource resource, Peer peer) {
        boolean hasRoles = resource.copies() != null && resource.copies().promotedMax() > 0;
        return """
                    <resource id="%s" resource_agent="ocf:%s" role="%s" active="true" orphaned="false" blocked="false" \
                managed="true" failed="%s" nodes_running_on="1">
                      <node name="%s" id="%s"/>
                    </resource>
                """.formatted(
                plain(resource.workload())
                        + (Copy.isUnique(resource.run(), resource.copies()) ? ":" + peer.instance() : ""),
                XmlEscapers.xmlAttributeEscaper()
                        .escape(resource.run().agent().replaceFirst("^ocf:", "").replace('%', '_')),
                peer.state() == State.PROMOTED || peer.state() == State.DEMOTING
                        ? "Promoted"
                        : hasRoles ? "Unpromoted" : "Started",
                peer.lost(),
                plain(peer.node()),
                id(peer.node()));
    }

    /** The same on every host. */
    private static int id(String node) {
        return Hashing.murmur3_32_fixed().hashString(node, UTF_8).asInt() >>> 1;
    }
}
