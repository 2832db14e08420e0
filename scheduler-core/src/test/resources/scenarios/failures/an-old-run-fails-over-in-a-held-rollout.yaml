# The bad version holds the rollout up, and then b breaks.
nodes: [{name: a, confirms: true}, {name: b, confirms: true}, {name: c, confirms: true}]
workloads: [{name: shop, instances: 2, run: {command: [v1]}, runningOn: [a,b]}]
---
workloads: [{name: shop, instances: 2, run: {command: [bad]}}]
---
acks: [{workload: shop, instance: 0, outcome: stopped}]
---
acks: [{workload: shop, instance: 0, outcome: failed}]
---
advance: 6m
acks: [{workload: shop, instance: 1, outcome: failed, hard: true}]
expect: {includes: [{action: stop, workload: shop, instance: 1, node: b, to: c}]}
