# A gang that is a service only starts whole.
nodes: [{name: a}, {name: b}]
workloads:
  - {name: train, kind: job, gang: true, instances: 2, spread: node}
  - {name: quorum, gang: true, instances: 2, spread: node}
---
nodes: [{name: a, mode: drain}]
expect:
  stops: 3
  running: {train: [b, b], quorum: [b, b]}
  includes: [{action: stop, workload: train, node: b, reason: gang}]
