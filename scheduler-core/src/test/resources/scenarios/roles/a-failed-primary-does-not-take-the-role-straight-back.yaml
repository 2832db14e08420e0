nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}}]
---
acks: [{workload: pg, instance: 0, outcome: failed}]
expect: {promoted: {pg: [b]}, running: {pg: [a, b]}}
---
advance: 1h
expect: {promoted: {pg: [b]}}
---
clear: [pg]
expect: {promoted: {pg: [a]}}
