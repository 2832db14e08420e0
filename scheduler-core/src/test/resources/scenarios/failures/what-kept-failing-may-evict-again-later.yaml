# Its bans lapse first, and it waits on. A lower priority does not keep it out for ever.
policy: {preemption: true}
nodes: [{name: a, confirms: true, capacity: {cpu: 1}}, {name: b, confirms: true, capacity: {cpu: 1}}]
workloads: [{name: db, priority: 100, maxFailures: 1, failureTimeout: 1m, demand: {cpu: 1}}]
---
acks: [{workload: db, instance: 0, outcome: failed}]
---
acks: [{workload: db, instance: 0, outcome: failed}]
---
workloads: [{name: low, instances: 2, demand: {cpu: 1}}]
---
advance: 9m
expect: {stops: 0}
---
advance: 1m
expect: {includes: [{action: stop, workload: low, reason: preempted}]}
