# A limit counts the subgroups, holds in the last round, and may name a dimension that no quota does.
policy:
  groups:
    - {name: plain, quota: 2, limit: 3, acceptSurplus: true}
    - {name: lab, quota: 2, limit: {cpu: 5, gpu: 1}, acceptSurplus: true}
    - {name: lab.a, quota: 1, autoregroup: true}
    - {name: lab.b, quota: 1, acceptSurplus: true}
nodes: [{name: host, capacity: {cpu: 32, gpu: 4}}]
workloads:
  - {name: p, group: plain, instances: 9, demand: {cpu: 1}}
  - {name: b, group: lab.b, instances: 1, demand: {cpu: 1}}
  - {name: a, group: lab.a, instances: 9, demand: {cpu: 1}}
  - {name: cards, group: lab.b, instances: 4, demand: {gpu: 1}}
expect: {running: {p: 3, a: 4, b: 1, cards: 1}, includes: [{action: wait, workload: a, reason: quota}]}
---
# At the parent's limit, a sibling's borrowing is what is in the way.
policy: {reclaim: true}
stop: [b]
expect: {running: {a: 5}}
---
start: [b]
expect: {running: {a: 4, b: 1}, includes: [{action: stop, workload: a, reason: reclaimed}]}
---
# Preemption makes way under a limit in the last round too.
policy: {preemption: true}
workloads: [{name: urgent, group: lab.a, priority: 5, demand: {cpu: 2}}]
expect: {running: {urgent: 1, a: 2, b: 1}}
