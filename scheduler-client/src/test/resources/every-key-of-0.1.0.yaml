# RequestHashTest pins the hashes that release 0.1.0 gave these steps, so they must stay as they are.
{}
---
nodes: [{name: a}]
workloads: [{name: w, after: [db]}]
acks: [{workload: w, instance: 0, outcome: started}]
rebalance: {maxMoves: 10}
---
by: ops
note: every key
policy:
  strategy: pack
  weighers: {free/memory: -1.5, cool: {expr: "node.metrics['heat']", multiplier: 2}}
  stickiness: INFINITY
  preemption: true
  repack: false
  reclaim: true
  paused: false
  overcommit: {cpu: 4}
  holdAfter: 5m
  ackTimeout: 90s
  maxLostShare: 0.25
  quotaDimension: gpu
  quotaNodes: null
  groups: [{name: bio, quota: 8, acceptSurplus: true}, {name: bio.lab, share: 0.5, autoregroup: true}]
  groupOrder: group.inUse
  oversubscribe: true
  halfLife: 2h
  userFactors: {ada: 0.5}
  counters: {licence: 3}
nodes:
  - name: a
    capacity: {cpu: 8, memory: 16Gi, disk: null}
    reserved: {memory: 1Gi}
    overcommit: {cpu: 2}
    labels: {rack: ré1, old: null}
    metrics: {heat: 0.1}
    accepts: "true"
    mode: cordon
    confirms: false
    lease: 30s
  - {name: b, accepts: null, lease: null}
workloads:
  - name: batch
    kind: job
    demand: {cpu: 500m, memory: 1Gi}
    labels: {tier: low}
    duration: 1h
    instances: 3
    maxPerNode: 2
    spread: rack
    gang: true
    only: [a, b]
    never: [c]
    require: "true"
    prefer: [{node: a, score: 5}, {where: "true", score: -1}]
    with: [{workload: db, by: rack}]
    apart: [{labels: {tier: low}, score: 2}]
    after: [{workloads: [db, cache], count: 2, startOnly: true}]
    migrate: true
    priority: -4
    stickiness: 0
    preemptible: false
    group: bio
    user: ada
    counters: {licence: 1}
    frozen: true
    maxUnavailable: 2
    maxFailures: 4
    failureTimeout: 1m
    retries: 0
    ifNodeLost: fence
    run: {command: [sleep, "1"]}
    stopped: false
    runningOn: [a]
  - {name: db, instances: all, only: [], run: {ocf: "heartbeat:Dummy", params: {state: x}}}
  - {name: cache, perNode: {a: 1, b: 0}}
remove: {workloads: [old], nodes: [z]}
stop: [s]
start: [t]
move: [{workload: db, instance: 0, to: b}, {workload: cache}]
clear: [db]
fenced: [y]
acks: [{workload: db, instance: 2, outcome: stuck, generation: 9, node: a}]
rebalance: {maxMoves: 3}
