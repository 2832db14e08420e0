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
    private final List<CibResource> tops = new ArrayList<>();
    private final Map<String, CibResource> byId = new HashMap<>();
    private final Map<String, CibResource> topById = new HashMap<>();
    private final Map<String, List<String>> idsByTagOrTemplate = new HashMap<>();
    private final List<CibResource> fenceDevices = new ArrayList<>();
    private final Set<String> setAside = new HashSet<>();
    private final List<Xml> bundles;

    Resources(Cluster cluster) {
        this.cluster = cluster;
        bundles = cluster.configured("resources", "bundle");
        bundles.forEach(bundle -> cluster.warn(bundle.id(), "bundles are left out"));
        cluster.configured("resources", "template")
                .forEach(template -> idsByTagOrTemplate.put(template.id(), new ArrayList<>()));
        for (Xml section : cluster.cib().all("configuration", "resources")) {
            tops.addAll(children(section, Settings.NONE, Settings.NONE));
        }
        tops.forEach(top -> index(top, top));
        for (Xml tag : cluster.configured("tags", "tag")) {
            idsByTagOrTemplate.put(
                    tag.id(), tag.all("obj_ref").stream().map(Xml::id).toList());
        }
    }

    List<CibResource> tops() {
        return tops;
    }

    List<CibResource> primitives() {
        return tops.stream().flatMap(top -> top.primitives().stream()).toList();
    }

    Optional<CibResource> primitive(String id) {
        return Optional.ofNullable(byId.get(id)).filter(resource -> resource.kind() == CibResource.Kind.PRIMITIVE);
    }

    CibResource top(CibResource resource) {
        return requireNonNull(topById.get(resource.id()));
    }

    /** Also those that are set aside for the fencer's file. */
    List<CibResource> fenceDevices() {
        return fenceDevices;
    }

    boolean canFence() {
        return cluster.options().flag("have-watchdog", false) || !fenceDevices.isEmpty();
    }

    boolean isBundle(String id) {
        return bundles.stream().anyMatch(bundle -> bundle.id().equals(id));
    }

    /** Whether this id from the history is configured, though it becomes no workload. */
    boolean isLeftOut(String id) {
        return setAside.contains(id)
                || bundles.stream()
                        .anyMatch(bundle -> id.startsWith(bundle.id() + "-")
                                || bundle.all("primitive").stream()
                                        .anyMatch(inner -> inner.id().equals(id)));
    }

    /** A tag or a template stands for its resources, and anything inside a clone for the clone. */
    List<CibResource> named(Xml constraint, String id) {
        List<CibResource> found = new ArrayList<>();
        collect(constraint, id, new HashSet<>(), found);
        return found;
    }

    List<CibResource> inSet(Xml constraint, Xml set) {
        return set.all("resource_ref").stream()
                .flatMap(ref -> named(constraint, ref.id()).stream())
                .toList();
    }

    private void collect(Xml constraint, String id, Set<String> seen, List<CibResource> found) {
        CibResource resource = byId.get(id);
        List<String> members = idsByTagOrTemplate.get(id);
        if (resource != null) {
            found.add(top(resource).isClone() ? top(resource) : resource);
        } else if (members != null) {
            if (seen.add(id)) {
                members.forEach(member -> collect(constraint, member, seen, found));
            }
        } else if (!setAside.contains(id)) {
            cluster.warn(
                    constraint.id(),
                    "it names " + (id.isEmpty() ? "no resource" : id + ", which is not imported")
                            + ", so that part is left out");
        }
    }

    private void index(CibResource resource, CibResource top) {
        byId.put(resource.id(), resource);
        topById.put(resource.id(), top);
        resource.children().forEach(child -> index(child, top));
    }

    private List<CibResource> children(Xml parent, Settings params, Settings inherited) {
        List<CibResource> children = new ArrayList<>();
        for (Xml child : parent.children()) {
            switch (child.tag()) {
                case "primitive" -> children.add(read(child, CibResource.Kind.PRIMITIVE, params, inherited));
                case "group" -> children.add(read(child, CibResource.Kind.GROUP, params, inherited));
                case "clone", "master" -> children.add(read(child, CibResource.Kind.CLONE, params, inherited));
                default -> {}
            }
        }
        if (cluster.choices().devicesApart()) {
            List<CibResource> devices = children.stream()
                    .filter(child -> child.primitives().stream().allMatch(CibResource::isFenceDevice))
                    .toList();
            devices.forEach(device -> setAside.add(device.id()));
            children.removeAll(devices);
        }
        return children;
    }

    private CibResource read(Xml xml, CibResource.Kind kind, Settings inheritedParams, Settings inherited) {
        List<Xml> layers = Stream.concat(Stream.of(xml), template(xml).stream()).toList();
        Map<String, String> agent = new TreeMap<>();
        for (String key : List.of("class", "provider", "type")) {
            layers.stream().filter(layer -> layer.has(key)).forEach(layer -> agent.put(key, layer.get(key, "")));
        }
        RuleEvaluator.Subject subject = new RuleEvaluator.Subject(
                Settings.NONE, new Settings(agent), Settings.NONE, Settings.NONE, Settings.NONE);
        Function<String, Settings> sets = tag -> layers.stream()
                .map(layer -> cluster.rules().settings(layer.all(tag), subject))
                .reduce(Settings.NONE, Settings::over);
        Settings own = sets.apply("meta_attributes").over(inherited);
        Settings meta = own.over(cluster.rules()
                .settings(cluster.cib().all("configuration", "rsc_defaults", "meta_attributes"), subject));
        boolean promotable =
                kind == CibResource.Kind.CLONE && (xml.tag().equals("master") || meta.flag("promotable", false));
        Settings params = sets.apply("instance_attributes").over(inheritedParams);
        CibResource resource = new CibResource(
                promotable ? CibResource.Kind.PROMOTABLE : kind,
                xml.id(),
                meta,
                subject.agent(),
                params,
                layers.stream()
                        .flatMap(layer -> layer.all("instance_attributes", "rule").stream())
                        .anyMatch(RuleEvaluator::readsNode),
                sets.apply("utilization"),
                layers.stream()
                        .flatMap(layer -> layer.all("operations", "op").stream())
                        .toList(),
                children(xml, params, own));
        if (resource.isFenceDevice()) {
            fenceDevices.add(resource);
        }
        return resource;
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
