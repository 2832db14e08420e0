package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.w3c.dom.Element;

/** Primitives and templates with their operations, and the groups, clones and bundles that hold them. */
record ResourceSyntax(CibTree tree, WordQueue words, AttributeSyntax attributes) {
    private static final String PARAMS = "instance_attributes";
    private static final Map<String, String> OF_A_PARENT = Map.of("params", PARAMS, "meta", "meta_attributes");
    private static final Map<String, String> OF_A_PRIMITIVE =
            Map.of("params", PARAMS, "meta", "meta_attributes", "utilization", "utilization");
    private static final Map<String, String> OF_AN_OPERATION =
            Map.of("op_params", PARAMS, "op_meta", "meta_attributes");
    private static final List<String> CLASSES =
            List.of("ocf", "stonith", "systemd", "service", "lsb", "upstart", "nagios", "heartbeat");

    /** Given no provider, crmsh looks at the agents on its host. Only Pacemaker ships these. */
    private static final Set<String> PACEMAKERS_AGENTS = Set.of(
            "attribute",
            "controld",
            "HealthCPU",
            "HealthIOWait",
            "HealthSMART",
            "ifspeed",
            "o2cb",
            "ping",
            "remote",
            "SystemHealth");

    static final Set<String> OPERATION_FIELDS = Set.of(
            "interval",
            "timeout",
            "role",
            "on-fail",
            "enabled",
            "start-delay",
            "interval-origin",
            "record-pending",
            "requires",
            "description",
            "id");

    void primitive(String tag) {
        Element primitive = begin(tag);
        Word agent = words.take(
                "an agent such as ocf:heartbeat:IPaddr2", word -> !word.isPair() && !AttributeSyntax.isKeyword(word));
        if (agent.text().startsWith("@") && tag.equals("primitive")) {
            primitive.setAttribute("template", agent.text().substring(1));
        } else {
            agent(primitive, agent);
        }
        attributes.description(primitive);
        attributes.implicitList(primitive, PARAMS);
        attributes.lists(primitive, OF_A_PRIMITIVE);
        while (words.nextIs(word -> word.is("op") || word.is("operations"))) {
            operations(tree.add(primitive, "operations", words.line()));
            attributes.lists(primitive, OF_A_PRIMITIVE);
        }
    }

    /** {@code monitor RESOURCE[:ROLE] INTERVAL[:TIMEOUT]} */
    void monitor() {
        Element operation = tree.add("resources", Nesting.MONITOR, words.line());
        Word target = words.id("a primitive");
        List<String> owner = Splitter.on(':').limit(2).splitToList(target.text());
        List<String> times = Splitter.on(':')
                .limit(2)
                .splitToList(words.take("an interval", word -> word.text().matches("\\d\\w*(:\\d\\w*)?"))
                        .text());
        operation.setAttribute("rsc", owner.get(0));
        operation.setAttribute("name", "monitor");
        operation.setAttribute("interval", times.get(0));
        if (owner.size() > 1) {
            operation.setAttribute("role", Values.oneOf(target, owner.get(1), Values.ROLES));
        }
        if (times.size() > 1) {
            operation.setAttribute("timeout", times.get(1));
        }
    }

    void group() {
        Element group = begin("group");
        words.takeWhile(word -> WordQueue.isId(word) && !AttributeSyntax.isKeyword(word))
                .forEach(member -> member(group, member));
        parentsLists(group);
    }

    void cloned(String tag) {
        Element clone = begin(tag);
        member(clone, words.id("a primitive or a group"));
        parentsLists(clone);
    }

    /** Bundles are left out of the import, so all that matters is the primitive that goes with one. */
    void bundle() {
        Element bundle = begin("bundle");
        do {
            LeftOutSyntax.skip(
                    words, "docker", "podman", "rkt", "network", "port-mapping", "storage", "storage-mapping", "meta");
        } while (bundled(bundle));
    }

    private boolean bundled(Element bundle) {
        boolean found = words.skip("primitive");
        if (found) {
            member(bundle, words.id("a primitive"));
        }
        return found;
    }

    private Element begin(String tag) {
        Element resource = tree.add("resources", tag, words.line());
        resource.setAttribute(
                "id",
                words.option("id")
                        .map(Word::value)
                        .orElseGet(() -> words.id("an id").text()));
        return resource;
    }

    private void member(Element parent, Word member) {
        tree.add(parent, Nesting.MEMBER, member.line()).setAttribute("id", member.text());
    }

    private void parentsLists(Element parent) {
        attributes.description(parent);
        attributes.implicitList(parent, PARAMS);
        attributes.lists(parent, OF_A_PARENT);
    }

    private static void agent(Element primitive, Word agent) {
        // Only OCF has providers, and a unit's name may have a colon.
        boolean ocf = agent.keyword().startsWith("ocf:");
        List<String> parts = Splitter.on(':').limit(ocf ? 4 : 2).splitToList(agent.text());
        if (parts.size() > 3 || parts.contains("")) {
            throw agent.error("is no agent. One is written [CLASS:[PROVIDER:]]TYPE.");
        }
        String type = parts.get(parts.size() - 1);
        String standard = parts.size() == 1 ? "ocf" : Values.oneOf(agent, parts.get(0), CLASSES);
        primitive.setAttribute("class", standard);
        primitive.setAttribute("type", type);
        if (parts.size() == 3) {
            primitive.setAttribute("provider", parts.get(1));
        } else if (standard.equals("ocf")) {
            primitive.setAttribute("provider", PACEMAKERS_AGENTS.contains(type) ? "pacemaker" : "heartbeat");
        }
    }

    private void operations(Element operations) {
        if (words.skip("operations")) {
            words.option("$id").ifPresent(id -> operations.setAttribute("id", id.value()));
            Optional<Word> reference = words.option("$id-ref");
            if (reference.isPresent()) {
                operations.setAttribute("id-ref", reference.get().value());
                return;
            }
        }
        while (words.skip("op")) {
            operation(CibTree.add(operations, "op"));
        }
    }

    private void operation(Element operation) {
        operation.setAttribute(
                "name",
                words.take(
                                "an action such as monitor",
                                word -> WordQueue.isId(word) && !AttributeSyntax.isKeyword(word))
                        .keyword());
        operation.setAttribute("interval", "0");
        Element extras = null;
        for (Word word : words.takeWhile(each -> !AttributeSyntax.isKeyword(each))) {
            String field = word.key().equals("$id") ? "id" : word.key();
            if (word.isPair() && OPERATION_FIELDS.contains(field)) {
                operation.setAttribute(
                        field, field.equals("role") ? Values.oneOf(word, word.value(), Values.ROLES) : word.value());
            } else {
                extras = extras == null ? CibTree.add(operation, PARAMS) : extras;
                attributes.pair(extras, word);
            }
        }
        attributes.implicitList(operation, PARAMS);
        attributes.lists(operation, OF_AN_OPERATION);
    }
}
