package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The resources of a cluster, and what a constraint means by an id. */
final class Resources {
    private final Cluster cluster;
    private final List<Resource> tops = new ArrayList<>();
    private final Map<String, Resource> byId = new HashMap<>();
    private final Map<String, Resource> topById = new HashMap<>();
    private final Map<String, List<String>> idsByTagOrTemplate = new HashMap<>();
    private final List<Xml> bundles;

    Resources(Cluster cluster) {
        this.cluster = cluster;
        bundles = cluster.configured("resources", "bundle");
        bundles.forEach(bundle -> cluster.warn(bundle.id(), "bundles are left out"));
        cluster.configured("resources", "template")
                .forEach(template -> idsByTagOrTemplate.put(template.id(), new ArrayList<>()));
        for (Xml section : cluster.cib().all("configuration", "resources")) {
            tops.addAll(children(section, Settings.NONE));
        }
        tops.forEach(top -> index(top, top));
        for (Xml tag : cluster.configured("tags", "tag")) {
            idsByTagOrTemplate.put(
                    tag.id(), tag.all("obj_ref").stream().map(Xml::id).toList());
        }
    }

    List<Resource> tops() {
        return tops;
    }

    List<Resource> primitives() {
        return tops.stream().flatMap(top -> top.primitives().stream()).toList();
    }

    Optional<Resource> primitive(String id) {
        return Optional.ofNullable(byId.get(id)).filter(resource -> resource.kind() == Resource.Kind.PRIMITIVE);
    }

    Resource top(Resource resource) {
        return requireNonNull(topById.get(resource.id()));
    }

    /** Whether this id from the history is a part of a bundle, and so no orphan. */
    boolean isBundled(String id) {
        return bundles.stream()
                .anyMatch(bundle -> id.startsWith(bundle.id() + "-")
                        || bundle.all("primitive").stream()
                                .anyMatch(inner -> inner.id().equals(id)));
    }

    /** A tag or a template stands for its resources, and anything inside a clone for the clone. */
    List<Resource> named(Xml constraint, String id) {
        List<Resource> found = new ArrayList<>();
        collect(constraint, id, new HashSet<>(), found);
        return found;
    }

    List<Resource> inSet(Xml constraint, Xml set) {
        return set.all("resource_ref").stream()
                .flatMap(ref -> named(constraint, ref.id()).stream())
                .toList();
    }

    private void collect(Xml constraint, String id, Set<String> seen, List<Resource> found) {
        Resource resource = byId.get(id);
        List<String> members = idsByTagOrTemplate.get(id);
        if (resource != null) {
            found.add(top(resource).isClone() ? top(resource) : resource);
        } else if (members == null) {
            cluster.warn(
                    constraint.id(),
                    "it names " + (id.isEmpty() ? "no resource" : id + ", which is not imported")
                            + ", so that part is left out");
        } else if (seen.add(id)) {
            members.forEach(member -> collect(constraint, member, seen, found));
        }
    }

    private void index(Resource resource, Resource top) {
        byId.put(resource.id(), resource);
        topById.put(resource.id(), top);
        resource.children().forEach(child -> index(child, top));
    }

    private List<Resource> children(Xml parent, Settings inherited) {
        List<Resource> children = new ArrayList<>();
        for (Xml child : parent.children()) {
            switch (child.tag()) {
                case "primitive" -> children.add(read(child, Resource.Kind.PRIMITIVE, inherited));
                case "group" -> children.add(read(child, Resource.Kind.GROUP, inherited));
                case "clone", "master" -> children.add(read(child, Resource.Kind.CLONE, inherited));
                default -> {}
            }
        }
        return children;
    }

    private Resource read(Xml xml, Resource.Kind kind, Settings inherited) {
        List<Xml> layers = Stream.concat(Stream.of(xml), template(xml).stream()).toList();
        Map<String, String> agent = new TreeMap<>();
        for (String key : List.of("class", "provider", "type")) {
            layers.stream().filter(layer -> layer.has(key)).forEach(layer -> agent.put(key, layer.get(key, "")));
        }
        RuleEvaluator.Subject subject =
                new RuleEvaluator.Subject(Settings.NONE, new Settings(agent), Settings.NONE, Settings.NONE);
        Function<String, Settings> sets = tag -> layers.stream()
                .map(layer -> cluster.rules().settings(layer.all(tag), subject))
                .reduce(Settings.NONE, Settings::over);
        Settings own = sets.apply("meta_attributes").over(inherited);
        Settings meta = own.over(cluster.rules()
                .settings(cluster.cib().all("configuration", "rsc_defaults", "meta_attributes"), subject));
        if (kind == Resource.Kind.CLONE && (xml.tag().equals("master") || meta.flag("promotable", false))) {
            cluster.warn(xml.id(), "it becomes a plain clone, and nothing is promoted");
        }
        Settings params = sets.apply("instance_attributes");
        return new Resource(
                kind,
                xml.id(),
                meta,
                subject.agent(),
                params,
                sets.apply("utilization"),
                layers.stream()
                        .flatMap(layer -> layer.all("operations", "op").stream())
                        .toList(),
                children(xml, own).stream()
                        .map(child -> withParams(child, params))
                        .toList());
    }

    private static Resource withParams(Resource resource, Settings inherited) {
        return new Resource(
                resource.kind(),
                resource.id(),
                resource.meta(),
                resource.agent(),
                resource.params().over(inherited),
                resource.utilization(),
                resource.operations(),
                resource.children().stream()
                        .map(child -> withParams(child, inherited))
                        .toList());
    }

    private Optional<Xml> template(Xml primitive) {
        if (!primitive.has("template")) {
            return Optional.empty();
        }
        String id = primitive.get("template", "");
        Xml template = cluster.configured("resources", "template").stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() ->
                        primitive.error("uses the template " + id + ", which is not there. Check it with crm_verify."));
        requireNonNull(idsByTagOrTemplate.get(id)).add(primitive.id());
        return Optional.of(template);
    }
}
