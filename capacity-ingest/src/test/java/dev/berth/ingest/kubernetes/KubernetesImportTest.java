package dev.berth.ingest.kubernetes;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import org.junit.jupiter.api.Test;

class KubernetesImportTest {
    private final Importer importer = new KubernetesImporter();

    @Test
    void podsStayAndOnlyThoseThatTolerateATaintPassIt() {
        Imported imported = Imported.of(importer, sample("kubernetes.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("ops/early"))
                .isEqualTo(imported.nodesOf("ops/probe"))
                .containsExactly("control");
        assertThat(imported.nodesOf("shop/web-2")).isEmpty();
        assertThat(imported.steps())
                .contains("demand: {cpu: 1.11, memory: 2Gi, pods: 1}", "cpu: 3.92", "priority: 7")
                .doesNotContain("ops/done");
    }

    @Test
    void aClusterInFluxIsImportedWithoutStoppingAnything() {
        Imported imported = Imported.of(importer, sample("kubernetes-in-flux.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("ml/train")).containsExactly("gpu");
        assertThat(imported.nodesOf("kube-system/proxy")).containsExactly("gone");
        assertThat(imported.nodesOf("ml/polite")).isEmpty();
        assertThat(imported.nodesOf("ml/shy")).isEmpty();
        assertThat(imported.steps().replaceAll(",?\\s+", " "))
                .contains(
                        "shop/shrinking demand: {cpu: 2 ",
                        "shop/too-big demand: {cpu: 1.5 ",
                        "ephemeral-storage: 1000000000 memory: 1288490188.8 ");
        assertThat(imported.warnings()).contains("shop/old, shop/never-ran: it is being deleted");
    }

    @Test
    void aStaticPodIsNeitherEvictedNorDrained() {
        Imported imported = Imported.of(importer, sample("kubernetes-static-pod.json"));

        assertThat(imported.nodesOf("d/hi")).isEmpty();
        assertThat(imported.then("nodes: [{name: a, mode: drain}]").nodesOf("d/static"))
                .containsExactly("a");
    }

    @Test
    void aMirrorPodIsKnownByItsAnnotationToo() {
        assertThat(of(node("a", ""), """
                {kind: Pod, metadata: {name: etcd, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: a}}""").steps()).contains("frozen: true");
    }

    @Test
    void aDaemonSetsPodStartsOnACordonedNode() {
        assertThat(Imported.of(importer, sample("kubernetes-tolerates-a-cordon.json"))
                        .nodesOf("d/ds"))
                .containsExactly("a");
    }

    @Test
    void onlyWhatToleratesACordonPassesItUntilTheNodeIsActivated() {
        Imported imported = of(
                node("a", "unschedulable: yes"),
                pod("stays", "nodeName: a"),
                pod("waits", ""),
                pod("passes", "tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("n/passes"))
                .isEqualTo(imported.nodesOf("n/stays"))
                .containsExactly("a");
        assertThat(imported.nodesOf("n/waits")).isEmpty();
        assertThat(imported.then("workloads: [{name: new}]").nodesOf("new")).isEmpty();
        assertThat(imported.then("nodes: [{name: a, mode: active}]").nodesOf("n/waits"))
                .containsExactly("a");
    }

    @Test
    void aNodeThatIsNotReadyKeepsItsPodsAndTakesOnlyThoseThatTolerateThat() {
        Imported imported = of(
                node(
                                "a",
                                "taints: [{key: node.kubernetes.io/not-ready, effect: NoExecute}, {key: t, effect: NoSchedule}]")
                        .replace("status: {", "status: {conditions: [{type: Ready, status: False}], "),
                pod("stays", "nodeName: a"),
                daemon("logs", "a", ""),
                pod("usual", "tolerations: [{key: t, operator: Exists}, {operator: Exists, effect: NoExecute}]"),
                pod("passes", "tolerations: [{operator: Exists}]"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("n/passes")).containsExactly("a");
        assertThat(imported.nodesOf("n/usual")).isEmpty();
        assertThat(imported.then("nodes: [{name: a, mode: active}]").nodesOf("n/usual"))
                .containsExactly("a");
    }

    @Test
    void aLaterImportStopsNothingOnANodeThatWasCordonedOrLostATaint() {
        String tolerant = "tolerations: [{operator: Exists}]";
        Imported later = of(
                node("a", ""),
                node("b", "unschedulable: true"),
                pod("p", "nodeName: a, " + tolerant),
                pod("q", tolerant));
        Imported both = of(
                        node("a", "taints: [{key: t, effect: NoSchedule}]"),
                        node("b", ""),
                        pod("p", "nodeName: a, " + tolerant))
                .then("workloads: [{name: own}]\n" + later.steps());

        assertThat(both.nodesOf("own")).containsExactly("b");
        assertThat(both.stopsNothing()).isTrue();
    }

    @Test
    void aDaemonSetFollowsTheNodesAndNeitherWaitsNorMovesAtADrain() {
        Imported imported =
                of(node("a", ""), node("b", "unschedulable: true"), daemon("logs", "a", ""), daemon("logs", "b", ""));

        assertThat(imported.nodesOf("n/logs")).containsExactly("a", "b");
        Imported drained = imported.then(
                "nodes: [{name: c, capacity: {pods: 9}}, {name: a, mode: drain}]\nexpect: {waits: 0, stops: 1, starts: 1}");
        assertThat(drained.nodesOf("n/logs")).containsExactly("b", "c");
    }

    @Test
    void withoutItsObjectADaemonSetStaysOffTheNodesThatHaveNoPodOfIt() {
        Imported imported = of(node("a", ""), node("b", ""), daemon("gpu", "a", ""));

        assertThat(imported.then("nodes: [{name: c, capacity: {pods: 9}}]").nodesOf("n/gpu"))
                .containsExactly("a");
        assertThat(imported.warnings()).contains("n/gpu: its pods do not show why", "kubectl get daemonsets");
    }

    @Test
    void aDaemonSetsObjectGivesItsRules() {
        String tainted = "taints: [{key: t, effect: NoSchedule}]";
        Imported imported = of(
                node("a", tainted),
                node("b", tainted),
                node("c", "unschedulable: true"),
                node("d", ""),
                node("e", ""),
                daemon("logs", "a", "priority: 7"),
                daemon("logs", "a", "priority: 7").replace("logs-a", "logs-surge"),
                pod("logs", "nodeName: d"),
                """
                {kind: DaemonSet, metadata: {name: logs, namespace: n}, spec: {template: {spec: {
                 containers: [{resources: {limits: {cpu: 0.5}}}],
                 affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
                   {matchExpressions: [{key: host, operator: NotIn, values: [e]}]}]}}}}}}}""");

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("n/logs/daemon-set")).containsExactly("a", "c", "d");
        assertThat(imported.steps()).contains("priority: 7", "cpu: 0.5");
    }

    @Test
    void aDaemonSetThatAvoidsItselfRunsOnceInAZone() {
        Imported imported = of(node("a", ""), node("b", ""), """
                {kind: DaemonSet, metadata: {name: one, namespace: n}, spec: {template: {
                 metadata: {labels: {app: x}}, spec: {%s}}}}""".formatted(apart("zone")));

        assertThat(imported.nodesOf("n/one")).hasSize(1);
    }

    @Test
    void runningPodsThatBreakAnAntiAffinityStayAndOthersKeepTheRule() {
        Imported imported = of(
                node("a", ""),
                node("b", ""),
                pod("one", "nodeName: a, " + apart("host")),
                pod("two", "nodeName: a"),
                pod("three", "nodeName: b, " + apart("host")),
                pod("four", apart("host")));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("n/four")).isEmpty();
        assertThat(imported.warnings()).startsWith("n/one: it already runs beside a pod");
    }

    @Test
    void aPodThatMayWaitForWhatIsLeftOutEvictsNothing() {
        String whole = "containers: [{resources: {requests: {cpu: 4}}}]";
        String full = node("a", "") + "\n---\n" + pod("runs", "nodeName: a, " + whole);

        assertThat(of(full, pod("keen", "priority: 9, " + whole)).nodesOf("n/keen"))
                .containsExactly("a");
        assertThat(of(full, pod("keen", "priority: 9, volumes: [{persistentVolumeClaim: {}}], " + whole))
                        .stopsNothing())
                .isTrue();
    }

    @Test
    void whatIsLeftOutIsNamed() {
        assertThat(Imported.of(importer, sample("kubernetes-ephemeral-volume.json"))
                        .warnings())
                .contains(
                        "d/eph: where its ephemeral volumes can attach is left out",
                        "d/side: its sidecar's or init container's need of a host port is left out",
                        "d/oth: its choice of another scheduler is left out");
        assertThat(of(
                                node("a", ""),
                                pod("disk", "volumes: [{gcePersistentDisk: {pdName: d}}]"),
                                pod("net", "hostNetwork: true, containers: [{ports: [{containerPort: 53}]}]"),
                                pod("none", "volumes: [{emptyDir: {}}], containers: [{ports: [{hostPort: 0}]}]"))
                        .warnings()
                        .lines())
                .containsExactly(
                        "n/disk: where its volumes can attach is left out",
                        "n/net: its need of a host port is left out");
    }

    @Test
    void aJobsPodKeepsItsDeadline() {
        Imported imported = Imported.of(importer, sample("kubernetes.json"), piped("""
                {"kind": "Pod", "metadata": {"name": "j", "namespace": "n", "ownerReferences": [{"kind": "Job"}]},
                 "spec": {"activeDeadlineSeconds": 600}}
                {"kind": "Pod", "metadata": {"name": "s", "namespace": "n"}, "spec": {"activeDeadlineSeconds": 60}}"""));

        assertThat(imported.steps()).containsOnlyOnce("timeLimit").contains("timeLimit: 10m");
        assertThat(imported.warnings()).contains("n/s: activeDeadlineSeconds is left out");
    }

    @Test
    void aNumberThatMakesNoSenseIsRefused() {
        String pod = "{\"kind\": \"pod\", \"metadata\": {\"name\": \"p\"}, \"spec\": {\"priority\": \"high\"}}";
        assertThat(failure(importer, sample("kubernetes.json"), piped(pod))).contains("its priority is \"high\"");
    }

    @Test
    void cardsReplicasAndMigDevicesAreDevices() {
        Imported imported = Imported.of(importer, sample("kubernetes-gpus.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.devicesOf("ml/train")).containsExactly("gpu0", "gpu1");
        assertThat(imported.devicesOf("ml/infer")).containsExactly("mig-1g.5gb-0");
        assertThat(imported.devicesOf("ml/a"))
                .isEqualTo(imported.devicesOf("ml/b"))
                .containsExactly("gpu0");
        assertThat(imported.steps())
                .contains(
                        "{id: gpu, count: 2, capacity: {gpuMemory: 15Gi, nvidia.com/gpu: 1}, labels: {model: Tesla-T4}}",
                        "{id: gpu, count: 2, capacity: {nvidia.com/gpu.shared: 4}",
                        "{id: gpu, count: 1, capacity: {amd.com/gpu: 1}}",
                        "nvidia.com/gpu: 7");
        assertThat(imported.warnings())
                .isEqualTo("odd: its nvidia.com/gpu is no whole number of cards, so it stays one pooled amount");
    }

    @Test
    void aPodWithReplicasOfSeveralCardsStaysWhereItIs() {
        Imported imported = Imported.of(importer, sample("kubernetes-gpus.json"), piped("""
{"kind": "Pod", "metadata": {"name": "wide"},
 "spec": {"nodeName": "sliced", "containers": [{"resources": {"requests": {"nvidia.com/gpu.shared": "6"}}}]}}"""));

        assertThat(imported.devicesOf("wide")).hasSize(6);
        assertThat(imported.devicesOf("ml/a")).hasSize(1);
        assertThat(imported.warnings()).contains("sliced: a pod has several replicas");
    }

    private Imported of(String... documents) {
        return Imported.of(importer, piped("---\n" + String.join("\n---\n", documents)));
    }

    private static String node(String name, String spec) {
        return "{kind: Node, metadata: {name: %s, labels: {host: %s, zone: z}}, spec: {%s}, status: {allocatable: {cpu: 4, pods: 9}}}"
                .formatted(name, name, spec);
    }

    private static String pod(String name, String spec) {
        return "{kind: Pod, metadata: {name: %s, namespace: n, labels: {app: x}}, spec: {%s}}".formatted(name, spec);
    }

    private static String daemon(String set, String node, String spec) {
        return """
                {kind: Pod, metadata: {name: %s-%s, namespace: n, ownerReferences: [{kind: DaemonSet, name: %s}]},
                 spec: {nodeName: %s, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
                   nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%s]}]}]}}}, %s}}""".formatted(set, node, set, node, node, spec);
    }

    private static String apart(String key) {
        return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + key
                + ", labelSelector: {matchLabels: {app: x}}}]}}";
    }
}
