nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}}]
---
acks: [{workload: pg, instance: 0, outcome: failed}]
expect: {promoted: {pg: [b]}, running: {pg: [a, b]}}
---
advance: 9m
expect: {promoted: {pg: [b]}}
---
advance: 1m
expect: {promoted: {pg: [a]}}
