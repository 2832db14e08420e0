nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads: [{name: pg, instances: all, promote: {count: 1}}]
---
workloads: [{name: dump, kind: job, only: [b], with: [{workload: pg, role: promoted}]}]
expect: {promoted: {pg: [a]}}
---
nodes: [{name: a, mode: cordon}]
workloads: [{name: address, with: [{workload: pg, role: promoted}]}]
expect: {promoted: {pg: [a]}}
