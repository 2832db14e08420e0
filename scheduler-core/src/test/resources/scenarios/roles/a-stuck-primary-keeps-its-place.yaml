nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}}]
---
acks: [{workload: pg, instance: 0, outcome: stuck}]
expect: {promoted: {pg: 0}}
---
fenced: [a]
expect: {promoted: {pg: [b]}}
