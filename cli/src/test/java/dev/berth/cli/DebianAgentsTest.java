package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Debian's resource agents as they are, with their real servers, on two hosts. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
@ExtendWith(KafkaExtension.class)
class DebianAgentsTest {
    private static final String ADDRESS = """
              - name: address
                with: [{workload: db, role: promoted}]
                run: {ocf: "heartbeat:IPaddr2", params: {ip: %s, cidr_netmask: "24", nic: eth0}}
            """.formatted(IsolatedHosts.ADDRESS);
    private static final String POSTGRES = "/usr/lib/postgresql/15/bin";

    private Path directory;
    private SchedulerService scheduler;
    private Client client;
    private IsolatedHosts hosts;

    @BeforeEach
    void bootBoth(TestKafka kafka, @TempDir Path folder) throws Exception {
        assumeTrue(IsolatedHosts.arePossible(), "This needs root, namespaces, socat and iproute2.");
        directory = folder;
        Connection connection = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        scheduler = SchedulerService.start(new SchedulerSettings(connection, folder.resolve("scheduler"), 0));
        assertThat(scheduler.awaitReady()).isTrue();
        client = new Client(connection, "default");
        hosts = new IsolatedHosts(client, folder, "--allow-ocf=*", "--allow-systemd=shop*");
        hosts.boot("a", "b");
    }

    @AfterEach
    void stopAll() {
        if (hosts != null) {
            hosts.close();
            scheduler.close();
        }
    }

    @Test
    void aRedisReplicaTakesWritesOnceThePrimarysHostIsFencedAndTwoAreNeverMaster() throws Exception {
        assumeInstalled("/usr/bin/redis-server", "/usr/sbin/fence_dummy");
        String role = "redis-cli role | head -1";
        String atAddress = "redis-cli -h " + IsolatedHosts.ADDRESS;
        for (String node : List.of("a", "b")) {
            // Without replicaof, a redis is a master from its start until the agent demotes it.
            hosts.must(node, """
                    install -d -o redis /srv/redis
                    printf 'dir /srv/redis\\nprotected-mode no\\nreplicaof no-such-master 6379\\nrepl-diskless-sync-delay 0\\n' >/srv/redis.conf""");
        }
        try (Sampler sampler = new Sampler(role, "master");
                BerthProcess fencer = fencer()) {
            apply("""
                    workloads:
                      - name: db
                        instances: 2
                        maxPerNode: 1
                        promote: {}
                        run: {ocf: "heartbeat:redis", params: {config: /srv/redis.conf}}
                    """ + ADDRESS);
            String first = awaitOne(role, "master");
            String second = other(first);
            hosts.awaitAnswer(second, atAddress + " set before 1", "OK");
            hosts.awaitAnswer(second, "redis-cli get before", "1");

            hosts.kill(first);

            hosts.awaitAnswer(second, atAddress + " set after 2", "OK");
            assertThat(directory.resolve(first + ".power")).as(fencer.err()).hasContent("off");
            assertThat(hosts.on(second, atAddress + " get before").text()).isEqualTo("1");

            hosts.boot(first);
            hosts.awaitAnswer(first, "redis-cli get after", "2");
            hosts.until(
                    "its start is confirmed",
                    () -> client.apply("move: [{workload: db, role: promoted, to: %s}]".formatted(first))
                                    .code()
                            == 0);

            hosts.awaitAnswer(first, role, "master");
            hosts.awaitAnswer(second, atAddress + " set back 3", "OK");
            hosts.awaitAnswer(second, "redis-cli get back", "3");

            String server = hosts.on(first, "cat /run/redis/redis-server.pid").text();
            hosts.must(first, "kill -9 $(cat /run/agent.pid)");
            hosts.until(
                    "it is told its role again",
                    () -> client.run("history", "db", "--json").out().contains("new-epoch"));
            hosts.must(first, "test $(%s) = master; kill -9 %s".formatted(role, server));

            hosts.awaitAnswer(second, role, "master");
            hosts.awaitAnswer(first, atAddress + " set crash 4", "OK");
            hosts.awaitAnswer(first, "redis-cli get crash", "4");
            sampler.assertNeverBoth();
        }
    }

    @Test
    void postgresStreamsSwitchesOverAndFailsBack() throws Exception {
        assumeInstalled(POSTGRES + "/pg_ctl", "/usr/sbin/fence_dummy");
        hosts.must("a", asPostgres("""
                initdb -N -D /srv/pg/data
                echo 'host all all 192.0.2.0/24 trust' >>/srv/pg/data/pg_hba.conf
                echo 'host replication all 192.0.2.0/24 trust' >>/srv/pg/data/pg_hba.conf
                echo "listen_addresses = '*'" >>/srv/pg/data/postgresql.conf
                echo 'wal_sender_timeout = 5s' >>/srv/pg/data/postgresql.conf
                pg_ctl -D /srv/pg/data -l /srv/pg/log start"""));
        hosts.must("b", asPostgres("pg_basebackup -N -c fast -h a -D /srv/pg/data"));
        hosts.must("a", asPostgres("pg_ctl -D /srv/pg/data stop"));
        String inRecovery = sql("localhost", "select pg_is_in_recovery()");
        try (Sampler sampler = new Sampler(inRecovery, "f");
                BerthProcess fencer = fencer()) {
            apply("""
                    workloads:
                      - name: db
                        instances: 2
                        maxPerNode: 1
                        promote: {}
                        startFailureIsFatal: true
                        run:
                          ocf: "heartbeat:pgsql"
                          params: {pgctl: %s/pg_ctl, pgdata: /srv/pg/data, tmpdir: /srv/pg/tmp, logfile: /srv/pg/log,
                            rep_mode: sync, node_list: a b, master_ip: %s, restore_command: "false"}
                    """.formatted(POSTGRES, IsolatedHosts.ADDRESS) + ADDRESS);
            String first = awaitOne(inRecovery, "f");
            String second = other(first);
            awaitSynchronous(first);
            hosts.must(second, sql(IsolatedHosts.ADDRESS, "create table t as select 1 as n"));

            apply("move: [{workload: db, role: promoted, to: %s}]".formatted(second));

            hosts.awaitAnswer(second, inRecovery, "f");
            hosts.awaitAnswer(first, sql(IsolatedHosts.ADDRESS, "insert into t values (2)"), "INSERT 0 1");
            // As under Pacemaker, the agent refuses to start a former primary until its lock is removed.
            awaitWhy("db", "PGSQL.lock");
            hosts.must(
                    first,
                    asPostgres(
                            "rm -r /srv/pg/data /srv/pg/tmp/PGSQL.lock; pg_basebackup -N -c fast -h %s -D /srv/pg/data"
                                    .formatted(second)));
            apply("clear: [db]");
            awaitSynchronous(second);

            hosts.kill(second);

            hosts.awaitAnswer(first, sql(IsolatedHosts.ADDRESS, "insert into t values (3)"), "INSERT 0 1");
            assertThat(directory.resolve(second + ".power")).as(fencer.err()).hasContent("off");
            assertThat(hosts.on(first, sql("localhost", "select sum(n) from t")).text())
                    .isEqualTo("6");
            sampler.assertNeverBoth();
        }
    }

    @Test
    void pingSteersAStrayIsStoppedAndExt4IsRefusedAsAClone() throws Exception {
        assumeInstalled("/usr/bin/ping", "/sbin/modprobe", "/usr/lib/ocf/resource.d/pacemaker/ping");
        String running = "test -e /run/Dummy-web.state && echo yes || echo no";
        hosts.must("a", "ip address add 198.51.100.1 dev lo");
        hosts.must("b", "touch /run/Dummy-web.state");
        apply("""
                workloads:
                  - name: ping
                    instances: all
                    run: {ocf: "pacemaker:ping", params: {host_list: 198.51.100.1, attempts: "1", timeout: "1"}}
                  - name: web
                    require: "'pingd' in node.metrics && node.metrics.pingd > 0"
                    run: {ocf: "pacemaker:Dummy"}
                  - name: disk
                    instances: all
                    run: {ocf: "heartbeat:Filesystem", params: {device: /srv/none, directory: /srv/disk, fstype: ext4}}
                """);
        hosts.awaitAnswer("a", running, "yes");
        hosts.awaitAnswer("b", running, "no");

        hosts.must("a", "ip address delete 198.51.100.1/32 dev lo");
        hosts.must("b", "ip address add 198.51.100.1 dev lo");

        hosts.awaitAnswer("b", running, "yes");
        hosts.awaitAnswer("a", running, "no");
        awaitWhy("disk", "NOT cluster-aware");
    }

    /** The manager gets a control group of its own, since it takes over all that is in the one that it starts in. */
    @Test
    void aUnitIsStartedRestartedAndStoppedByARealSystemd() throws Exception {
        assumeInstalled("/lib/systemd/systemd");
        Optional<Path> groups = Stream.of("/sys/fs/cgroup", "/sys/fs/cgroup/unified")
                .map(Path::of)
                .filter(root -> Files.isWritable(root.resolve("cgroup.subtree_control")))
                .findFirst();
        assumeTrue(groups.isPresent(), "This needs control groups of version 2.");
        Path group = Files.createDirectory(groups.get().resolve("berth-" + directory.getFileName()));
        String state = "/srv/bin/systemctl is-active shop";
        try {
            hosts.must("a", """
                    mkdir -p /run/systemd/system /run/user/0 /srv/units /srv/bin
                    printf '[Unit]\\n' >/srv/units/default.target
                    printf '[Unit]\\nDefaultDependencies=no\\n[Service]\\nEnvironmentFile=/srv/agent/units/%%%%n.env\\nExecStart=/bin/sleep 600\\n' >/srv/units/shop.service
                    { cat /srv/units/shop.service; printf 'KillSignal=SIGCONT\\nTimeoutStopSec=1h\\n'; } >/srv/units/shop-deaf.service
                    printf '#!/bin/sh\\nXDG_RUNTIME_DIR=/run/user/0 exec /bin/systemctl --user "$@"\\n' >/srv/bin/systemctl
                    chmod +x /srv/bin/systemctl
                    echo 0 >%s/cgroup.procs
                    HOME=/srv XDG_RUNTIME_DIR=/run/user/0 SYSTEMD_UNIT_PATH=/srv/units setsid -f unshare --cgroup --mount sh -c \\
                        'mount -t cgroup2 none /sys/fs/cgroup && exec /lib/systemd/systemd --user' >/srv/agent/logs/systemd.log 2>&1""".formatted(group));
            hosts.awaitAnswer("a", state, "inactive");
            client.apply("""
                    nodes: [{name: a, devices: [{id: '$"card', capacity: {gpu: 1}}]}]
                    workloads:
                      - {name: shop, only: [a], run: {systemd: shop}, demand: {gpu: 1}}
                      - {name: deaf, only: [a], run: {systemd: shop-deaf}, ifNodeLost: fence}
                      - {name: missing, only: [a], run: {systemd: shop-missing.service}}
                      - {name: other, only: [a], run: {systemd: default.target}}
                    """).done();
            hosts.awaitAnswer("a", state, "active");
            assertThat(hosts.on("a", "xargs -0n1 </proc/$(/srv/bin/systemctl show -P MainPID shop)/environ")
                            .text())
                    .contains("BERTH_DEVICES=$\"card", "CUDA_VISIBLE_DEVICES=0");
            awaitWhy("missing", "the unit is not-found");
            awaitWhy("other", "--allow-systemd");

            hosts.must("a", "/srv/bin/systemctl kill --signal=SIGKILL shop");
            awaitWhy("shop", "the unit is failed (signal)");
            hosts.awaitAnswer("a", state, "active");

            client.run("remove", "shop", "--wait").done();
            assertThat(hosts.on("a", state).text()).isEqualTo("inactive");

            hosts.awaitAnswer("a", state + "-deaf", "active");
            hosts.must("a", "kill -STOP $(cat /run/agent.pid)");
            hosts.awaitAnswer("a", state + "-deaf", "failed");
        } finally {
            hosts.kill("a");
            try (Stream<Path> made = Files.walk(group)) {
                for (Path folder : made.filter(Files::isDirectory)
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    Files.delete(folder);
                }
            }
        }
    }

    private void awaitWhy(String workload, String words) throws IOException {
        hosts.until(
                "why " + workload + " says " + words,
                () -> client.run("why", workload).out().replaceAll("\\s+", " ").contains(words));
    }

    /** The agent lets a replica take over only after its primary has seen it in step. */
    private void awaitSynchronous(String primary) throws IOException {
        hosts.awaitAnswer(primary, sql("localhost", "select sync_state from pg_stat_replication"), "sync");
        hosts.awaitAnswer(
                other(primary),
                "grep -c -P '\\t%s\\tmaster-db\\t100$' /srv/agent/cluster/attributes".formatted(other(primary)),
                "1");
    }

    private static String asPostgres(String script) {
        return "install -d -o postgres /srv/pg /run/postgresql; cd /; runuser -u postgres -- env PATH=%s:$PATH sh -e <<'END'\n%s\nEND"
                .formatted(POSTGRES, script);
    }

    private static String sql(String host, String statement) {
        return "PGCONNECT_TIMEOUT=2 %s/psql -h %s -U postgres -Atc '%s'".formatted(POSTGRES, host, statement);
    }

    private BerthProcess fencer() throws IOException {
        StringBuilder devices = new StringBuilder("devices:\n");
        for (String node : List.of("a", "b")) {
            devices.append("  - {nodes: [%s], agent: fence_dummy, action: \"off\", params: {status_file: %s}}\n"
                    .formatted(node, Files.writeString(directory.resolve(node + ".power"), "on")));
        }
        Path file = Files.writeString(directory.resolve("devices.yaml"), devices);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        BerthProcess fencer = new BerthProcess(directory, client.variables(), "fencer", "--devices=" + file);
        fencer.awaitOut("ready");
        return fencer;
    }

    private String awaitOne(String script, String answer) throws Exception {
        hosts.until("one host answers " + answer, () -> answers("a", script, answer) || answers("b", script, answer));
        return answers("a", script, answer) ? "a" : "b";
    }

    private boolean answers(String node, String script, String answer) throws IOException, InterruptedException {
        return hosts.on(node, script).text().equals(answer);
    }

    private void apply(String steps) {
        client.apply(steps, "--timeout=90s").done();
    }

    private static String other(String node) {
        return node.equals("a") ? "b" : "a";
    }

    private static void assumeInstalled(String... programs) {
        assumeTrue(Stream.of(programs).map(Path::of).allMatch(Files::isExecutable), "This needs " + List.of(programs));
    }

    /** Asks both hosts over and over which is a primary. */
    private final class Sampler implements AutoCloseable {
        private final Multiset<Integer> primaries = ConcurrentHashMultiset.create();
        private final ExecutorService thread = Executors.newSingleThreadExecutor();
        private final Future<?> sampling;

        Sampler(String script, String answer) {
            sampling = thread.submit(() -> {
                while (true) {
                    boolean a = answers("a", script, answer);
                    boolean b = answers("b", script, answer);
                    // A switchover may have come between the two questions.
                    primaries.add(a && b && answers("a", script, answer) ? 2 : a || b ? 1 : 0);
                    Thread.sleep(50);
                }
            });
        }

        void assertNeverBoth() {
            assertThat(sampling).isNotDone();
            assertThat(primaries.elementSet())
                    .as("primaries at a look: %s", primaries)
                    .containsOnly(0, 1);
        }

        @Override
        public void close() {
            thread.shutdownNow();
        }
    }
}
