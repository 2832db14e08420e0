nodes: [{name: a, lease: 30s, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}}]
---
silence: [a]
---
advance: 20s
nodes: [{name: a, mode: drain}]
expect: {promoted: {pg: [a]}}
---
resume: [a]
expect: {promoted: {pg: [b]}}
