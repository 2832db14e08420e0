nodes: [{name: a, metrics: {master-pg: 1}}, {name: b, metrics: {master-pg: -1}}, {name: c}]
workloads:
  - {name: pg, instances: 2, promote: {count: 1}}
  - {name: address, with: [{workload: pg, role: promoted}]}
---
move: [{workload: pg, to: b}]
expect: {refused: pg/1 on b has a negative score}
---
move: [{workload: pg, role: promoted, to: c}]
expect: {refused: it has no instance on c}
---
patch: [{name: pg, promote: {after: [address]}}]
expect: {refused: form a cycle}
---
workloads: [{name: night, kind: job, promote: {count: 1}}]
expect: {refused: promote is for a service}
---
workloads: [{name: other, promote: {score: "node.("}}]
expect: {refused: does not compile}
