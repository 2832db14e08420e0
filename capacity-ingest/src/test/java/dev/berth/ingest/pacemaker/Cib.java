package dev.berth.ingest.pacemaker;

import dev.berth.ingest.Imported;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A CIB of three nodes: a and b at site east, and c at site west. */
final class Cib {
    static final String START = operation("start", 2, 0);
    static final String PROMOTE = operation("promote", 3, 0);
    static final String UNCLEAN = "in_ccm='0' crmd='0' join='down' expected='member'";

    final StringBuilder resources = new StringBuilder();
    final StringBuilder constraints = new StringBuilder();
    final Map<String, String> transients = new HashMap<>();
    final Map<String, String> permanent = new HashMap<>();

    /** The attributes of a node's {@code node_state}, if it is no member. Empty leaves the element out. */
    final Map<String, String> states = new HashMap<>();

    String options = "stonith-enabled=false";
    String properties = "";
    String moreConfiguration = "";
    String moreStatus = "";
    boolean quorum = true;

    private final Map<String, String> history = new HashMap<>();

    void runs(String id, String node, String operations) {
        history.merge(node, "<lrm_resource id='" + id + "'>" + operations + "</lrm_resource>", String::concat);
    }

    Imported imported() {
        return imported(new PacemakerImporter.Choices(false, false, false));
    }

    Imported imported(PacemakerImporter.Choices choices) {
        return Imported.of(new PacemakerImporter(Clock.systemUTC(), choices), Imported.piped(xml()));
    }

    String xml() {
        StringBuilder nodes = new StringBuilder();
        StringBuilder status = new StringBuilder(moreStatus);
        for (String node : List.of("a", "b", "c")) {
            String site = node.equals("c") ? "site=west ping=20 " : "site=east ping=100 ";
            nodes.append("<node id='%s' uname='%s'>%s%s</node>"
                    .formatted(
                            node,
                            node,
                            set("instance_attributes", site + permanent.getOrDefault(node, "")),
                            set("utilization", "cpu=2")));
            String state =
                    states.getOrDefault(node, "in_ccm='1700000000' crmd='1700000000' join='member' expected='member'");
            if (!state.isEmpty()) {
                status.append("""
                        <node_state id='%s' %s>
                        <transient_attributes>%s</transient_attributes><lrm><lrm_resources>%s</lrm_resources></lrm></node_state>
                        """.formatted(
                                node,
                                state,
                                set("instance_attributes", transients.getOrDefault(node, "")),
                                history.getOrDefault(node, "")));
            }
        }
        return """
                <cib have-quorum='%s' execution-date='1700000000'><configuration><crm_config>%s%s</crm_config><nodes>%s</nodes>
                <resources>%s</resources><constraints>%s</constraints>%s</configuration><status>%s</status></cib>
                """.formatted(
                        quorum,
                        set("cluster_property_set", options),
                        set("cluster_property_set", properties),
                        nodes,
                        resources,
                        constraints,
                        moreConfiguration,
                        status);
    }

    static String operation(String name, int call, int code) {
        return "<lrm_rsc_op id='s' operation='%s' call-id='%d' rc-code='%d' op-status='0' interval='%d'/>"
                .formatted(name, call, code, name.equals("monitor") ? 10_000 : 0);
    }

    static String primitive(String id, String meta) {
        return "<primitive id='" + id + "' class='ocf' provider='heartbeat' type='Dummy'>"
                + set("meta_attributes", meta) + "</primitive>";
    }

    static String set(String tag, String pairs) {
        return "<" + tag + ">" + pairs.replaceAll("(\\S+)=(\\S+)", "<nvpair name='$1' value='$2'/>") + "</" + tag + ">";
    }
}
