# The first failover may preempt, as the node may be at fault. After a second node, the fault is likely its own.
policy: {preemption: true}
nodes: [{name: a, capacity: {cpu: 1}, confirms: true}]
workloads: [{name: app, priority: 5, maxFailures: 1, demand: {cpu: 1}}]
---
nodes: [{name: b, capacity: {cpu: 1}}, {name: c, capacity: {cpu: 1}}]
workloads: [{name: one, only: [b], demand: {cpu: 1}}, {name: two, only: [c], priority: 1, demand: {cpu: 1}}]
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {running: {app: [b], one: 0, two: [c]}}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {running: {app: 0, one: [b], two: [c]}}
