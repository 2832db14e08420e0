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
        assertThat(imported.nodesOf("kube-system/proxy-x7")).containsExactly("gone");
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
}
