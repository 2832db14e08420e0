package dev.berth.ingest.pacemaker.crm;

import dev.berth.ingest.pacemaker.crm.ResourceSets.Suffix;
import java.util.List;
import java.util.Optional;
import org.w3c.dom.Element;

/** Locations, colocations, orders and tickets. */
record ConstraintSyntax(CibTree tree, WordQueue words) {
    private static final List<String> KINDS = List.of("Mandatory", "Optional", "Serialize");
    private static final List<String> DISCOVERY = List.of("always", "never", "exclusive");
    private static final List<String> LOSS_POLICIES = List.of("stop", "demote", "fence", "freeze");

    void location() {
        Element location = begin("rsc_location");
        Optional<Word> pattern = words.takeIf(word -> word.text().matches("/.+/"));
        if (pattern.isPresent()) {
            String text = pattern.get().text();
            location.setAttribute("rsc-pattern", text.substring(1, text.length() - 1));
        } else if (words.skip("{")) {
            ResourceSets.read(tree, location, Suffix.ROLE, words.takeWhile(word -> !word.is("}")));
            words.take("}");
        } else {
            location.setAttribute(
                    "rsc", words.id("a resource, a /pattern/ or a { set }").text());
        }
        locationOptions(location);
        if (words.nextIs(word -> word.is("rule"))) {
            new RuleSyntax(tree, words).addTo(location);
        } else {
            location.setAttribute("score", Values.score(words));
            location.setAttribute("node", words.id("a node").text());
            locationOptions(location);
        }
    }

    void colocation() {
        Element colocation = begin("rsc_colocation");
        colocation.setAttribute("score", Values.score(words));
        resources(colocation, Suffix.ROLE, "node-attribute", "rsc", "with-rsc")
                .ifPresent(pair -> colocation.setAttribute("node-attribute", pair.value()));
    }

    void order() {
        Element order = begin("rsc_order");
        Optional<Word> kind =
                words.takeIf(word -> word.isLabel() && KINDS.stream().anyMatch(word.label()::equalsIgnoreCase));
        if (kind.isPresent()) {
            order.setAttribute("kind", Values.oneOf(kind.get(), kind.get().label(), KINDS));
        } else if (words.nextIs(Word::isLabel)) {
            order.setAttribute("score", Values.score(words));
        } else {
            // Old releases printed a lone colon for an order that had no score.
            words.skip(":");
        }
        resources(order, Suffix.ACTION, "symmetrical", "first", "then")
                .ifPresent(pair -> order.setAttribute("symmetrical", Values.flag(pair)));
    }

    void ticket() {
        Element ticket = begin("rsc_ticket");
        ticket.setAttribute(
                "ticket",
                words.take("a ticket's name with a colon", Word::isLabel).label());
        resources(ticket, Suffix.ROLE, "loss-policy", "rsc")
                .ifPresent(pair -> ticket.setAttribute("loss-policy", Values.oneOf(pair, pair.value(), LOSS_POLICIES)));
    }

    private Element begin(String tag) {
        Element constraint = tree.add("constraints", tag, words.line());
        constraint.setAttribute("id", words.id("an id").text());
        return constraint;
    }

    private void locationOptions(Element location) {
        for (Word pair : words.takeWhile(Word::isPair)) {
            switch (pair.key()) {
                case "role", "$role" -> location.setAttribute("role", Values.oneOf(pair, pair.value(), Values.ROLES));
                case "resource-discovery", "$resource-discovery" ->
                    location.setAttribute("resource-discovery", Values.oneOf(pair, pair.value(), DISCOVERY));
                default -> throw pair.error("is no option of a location, which takes role and resource-discovery.");
            }
        }
    }

    /** One resource for each side makes a plain constraint, and anything else sets. Gives the option that may end the statement. */
    private Optional<Word> resources(Element constraint, Suffix suffix, String option, String... sides) {
        List<Word> listed =
                words.takeWhile(word -> !(word.isPair() && word.key().equals(option)));
        if (!ResourceSets.arePlain(listed) || listed.size() > sides.length) {
            ResourceSets.read(tree, constraint, suffix, listed);
        } else if (listed.size() < sides.length) {
            throw words.line().error("the constraint names too few resources, so it may be cut off.");
        } else {
            for (int i = 0; i < sides.length; i++) {
                suffix.side(constraint, sides[i], listed.get(i));
            }
        }
        return words.option(option);
    }
}
