# The new run cannot start on a, so the old copy there runs on until the ban lapses.
nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: shop, instances: 2, run: {command: [v1]}, runningOn: [a,a]}]
---
workloads: [{name: shop, instances: 2, run: {command: [v2]}}]
---
acks: [{workload: shop, instance: 0, outcome: stopped}]
---
acks: [{workload: shop, instance: 0, outcome: failed, hard: true}]
---
acks: [{workload: shop, instance: 0, outcome: started}]
---
advance: 15s
expect: {stops: 0}
---
advance: 10m
expect: {includes: [{action: stop, workload: shop, instance: 1}]}
