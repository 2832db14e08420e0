nodes: [{name: a, lease: 30s, metrics: {master-pg: 10}}, {name: b, lease: 30s, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, ifNodeLost: fence, promote: {count: 1}}]
---
silence: [a]
---
advance: 44s
expect: {promoted: {pg: [a]}}
---
advance: 1s
expect: {promoted: {pg: [b]}}
