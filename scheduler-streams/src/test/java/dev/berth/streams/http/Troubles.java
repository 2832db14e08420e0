package dev.berth.streams.http;

/** Steps that leave a pool with one of each thing that can go wrong. */
final class Troubles {
    private Troubles() {}

    /** The node {@code cedar} has no agent, so it is lost a second later. */
    static void cause(Api api, String pool) throws Exception {
        api.submit(pool, """
                nodes:
                  - {name: alder, capacity: {cpu: 8}, confirms: true}
                  - {name: birch, capacity: {cpu: 8}, confirms: true}
                  - {name: cedar, capacity: {cpu: 8}}
                workloads:
                  - {name: web, instances: 2, only: [alder], demand: {cpu: 1}}
                  - {name: cache, only: [birch], maxFailures: 1, demand: {cpu: 1}}
                  - {name: nfs, only: [alder], demand: {cpu: 1}}
                  - {name: render, kind: job, instances: 2, retries: 0, only: [birch]}
                  - {name: ship, kind: job, after: [render]}
                  - {name: db, only: [cedar], demand: {cpu: 2}, run: {command: [db]}}
                """);
        api.submit(pool, """
                stop: [nfs]
                acks:
                  - {workload: web, instance: 0, outcome: started}
                  - {workload: render, instance: 0, outcome: failed, cause: signal 9}
                  - {workload: render, instance: 1, outcome: failed, cause: signal 9}
                  - {workload: cache, instance: 0, outcome: failed, cause: <b>exit code 3</b>,
                     output: "loading\\n<img src=x> no such file\\n"}
                """);
        api.submit(pool, """
                nodes: [{name: cedar, lease: 1s}]
                acks:
                  - {workload: nfs, instance: 0, outcome: stuck, cause: umount hangs}
                  - {workload: cache, instance: 0, outcome: stopped}
                  - {workload: render, instance: 0, outcome: stopped}
                  - {workload: render, instance: 1, outcome: stopped}
                """);
    }
}
