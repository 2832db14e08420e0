package dev.berth.ingest.pacemaker;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A cluster that is being made up. Unlike {@link Cib}, it is written as Pacemaker's schema demands. */
final class DraftCluster {
    static final long NOW = 1_700_000_000;
    private static final Pattern NODE_NAME = Pattern.compile("\\bn\\d\\b");

    /** Of no parameters. With another, Pacemaker would restart the resource. */
    private static final String DIGEST = "f2317cad3d54cec5d7d7aa7d0bf35cf8";

    final Map<String, String> options = new TreeMap<>();
    final Map<String, String> defaults = new TreeMap<>();
    final List<Node> nodes = new ArrayList<>();
    final List<Resource> tops = new ArrayList<>();
    final List<String> constraints = new ArrayList<>();
    final List<String> tickets = new ArrayList<>();
    boolean quorum = true;

    static final class Node {
        final String name;
        final Map<String, String> permanent = new TreeMap<>();
        final Map<String, String> transients = new TreeMap<>();
        final Map<String, String> utilization = new TreeMap<>();

        /** By resource, its entries by their ids, since a later one of a kind replaces the earlier. */
        final Map<String, Map<String, String>> history = new TreeMap<>();

        /** The attributes of its {@code node_state}. Empty leaves the element out. */
        String state = "in_ccm='true' crmd='online' join='member' expected='member'";

        private int calls;

        Node(String name) {
            this.name = name;
        }

        void did(String resource, String action, int code) {
            did(resource, action, 0, code, 0, "");
        }

        /** A status of -1 is pending. */
        void did(String resource, String action, int seconds, int code, int status, String more) {
            int wanted = !action.equals("monitor") ? 0 : seconds == 0 ? 7 : seconds == Resource.PROMOTED ? 8 : 0;
            String key = resource + "_" + action + "_" + seconds * 1000;
            String transition = "1:1:" + wanted + ":00000000-0000-0000-0000-000000000000";
            String rest = """
                    operation_key='%s' operation='%s' call-id='%d' rc-code='%d' op-status='%d' interval='%d' \
                    last-rc-change='%d' transition-key='%s' transition-magic='%d:%d;%s' crm_feature_set='3.16.1' \
                    op-digest='%s' %s""".formatted(
                            key,
                            action,
                            status == -1 ? -1 : ++calls,
                            code,
                            status,
                            seconds * 1000,
                            NOW - 600 + calls,
                            transition,
                            status,
                            code,
                            transition,
                            DIGEST,
                            more);
            Map<String, String> entries = history.computeIfAbsent(resource, id -> new LinkedHashMap<>());
            entries.put(seconds == 0 ? resource + "_last_0" : key, rest);
            if (code != wanted && status != -1) {
                entries.put(resource + "_last_failure_0", rest);
            }
        }
    }

    static final class Resource {
        /** The interval of a primary's monitor, in seconds. */
        static final int PROMOTED = 9;

        static final int STARTED = 10;

        final String tag;
        final String id;
        final Map<String, String> meta = new TreeMap<>();
        final Map<String, String> utilization = new TreeMap<>();
        final Map<String, String> onFail = new TreeMap<>();
        final List<Resource> children = new ArrayList<>();
        String agent = "class='ocf' provider='pacemaker' type='Dummy'";

        Resource(String tag, String id) {
            this.tag = tag;
            this.id = id;
        }

        boolean isClone() {
            return tag.equals("clone");
        }

        boolean isPromotable() {
            return meta.containsKey("promotable");
        }

        Stream<Resource> primitives() {
            return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(Resource::primitives);
        }

        private String xml(boolean promotable) {
            String sets = set("meta_attributes", id, meta) + set("utilization", id, utilization);
            if (!children.isEmpty()) {
                return "<%s id='%s'>%s\n%s</%s>\n"
                        .formatted(
                                tag,
                                id,
                                sets,
                                children.stream()
                                        .map(child -> child.xml(promotable || isPromotable()))
                                        .collect(joining()),
                                tag);
            }
            String operations = operation("monitor", STARTED, "")
                    + (promotable ? operation("monitor", PROMOTED, " role='Promoted'") : "")
                    + onFail.keySet().stream()
                            .filter(action -> !action.equals("monitor"))
                            .map(action -> operation(action, 0, ""))
                            .collect(joining());
            return "<primitive id='%s' %s>%s<operations>%s</operations></primitive>\n"
                    .formatted(id, agent, sets, operations);
        }

        private String operation(String action, int seconds, String role) {
            String response = onFail.getOrDefault(action, "");
            boolean given = !response.isEmpty() && !(response.equals("demote") && seconds == STARTED);
            return "<op id='%s-%s-%d' name='%s' interval='%d'%s%s/>"
                    .formatted(id, action, seconds, action, seconds, role, given ? " on-fail='" + response + "'" : "");
        }
    }

    void constrain(String tag, String attributes, String body) {
        constraints.add("<%s id='k%d' %s>%s</%s>\n".formatted(tag, constraints.size(), attributes, body, tag));
    }

    String xml() {
        return xml(name -> name);
    }

    /** With other names for the nodes, which are listed in the order of those. */
    String xml(UnaryOperator<String> naming) {
        StringBuilder configured = new StringBuilder();
        StringBuilder status = new StringBuilder();
        for (Node node : nodes.stream()
                .sorted(Comparator.comparing(each -> naming.apply(each.name)))
                .toList()) {
            configured.append("<node id='%s' uname='%s'>%s%s</node>\n"
                    .formatted(
                            node.name,
                            node.name,
                            set("instance_attributes", node.name, node.permanent),
                            set("utilization", node.name, node.utilization)));
            status.append(node.state.isEmpty() ? "" : state(node));
        }
        String xml = """
                <cib crm_feature_set='3.16.1' validate-with='pacemaker-3.9' epoch='1' num_updates='0' admin_epoch='0' \
                have-quorum='%s' execution-date='%d'>
                <configuration><crm_config>%s</crm_config>
                <nodes>%s</nodes>
                <resources>%s</resources>
                <constraints>%s</constraints>
                <rsc_defaults>%s</rsc_defaults></configuration>
                <status>%s<tickets>%s</tickets></status></cib>
                """.formatted(
                        quorum,
                        NOW,
                        set("cluster_property_set", "options", options),
                        configured,
                        tops.stream().map(top -> top.xml(false)).collect(joining()),
                        String.join("", constraints),
                        set("meta_attributes", "defaults", defaults),
                        status,
                        String.join("", tickets));
        return NODE_NAME.matcher(xml).replaceAll(name -> naming.apply(name.group()));
    }

    private String state(Node node) {
        StringBuilder history = new StringBuilder();
        node.history.forEach((id, entries) -> {
            String agent = tops.stream()
                    .flatMap(Resource::primitives)
                    .filter(each -> each.id.equals(id))
                    .findFirst()
                    .orElse(new Resource("primitive", id))
                    .agent;
            history.append("<lrm_resource id='%s' %s>\n".formatted(id, agent));
            entries.forEach((entry, rest) -> history.append("<lrm_rsc_op id='%s' %s/>\n".formatted(entry, rest)));
            history.append("</lrm_resource>\n");
        });
        return """
                <node_state id='%1$s' uname='%1$s' %2$s><transient_attributes id='%1$s'>%3$s</transient_attributes>
                <lrm id='%1$s'><lrm_resources>%4$s</lrm_resources></lrm></node_state>
                """.formatted(
                node.name, node.state, set("instance_attributes", "status-" + node.name, node.transients), history);
    }

    private static String set(String tag, String owner, Map<String, String> pairs) {
        String id = owner + "-" + tag;
        return pairs.isEmpty()
                ? ""
                : pairs.entrySet().stream()
                        .map(pair -> "<nvpair id='%s-%s' name='%s' value='%s'/>"
                                .formatted(id, pair.getKey().replace('#', '.'), pair.getKey(), pair.getValue()))
                        .collect(joining("", "<" + tag + " id='" + id + "'>", "</" + tag + ">"));
    }
}
