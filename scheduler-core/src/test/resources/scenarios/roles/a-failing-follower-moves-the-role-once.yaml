nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads:
  - {name: pg, instances: all, promote: {count: 1}}
  - {name: address, maxFailures: 1, with: [{workload: pg, role: promoted}]}
---
acks: [{workload: address, instance: 0, outcome: failed}]
expect: {promoted: {pg: [b]}, running: {address: [b]}, includes: [{action: demote, reason: together}]}
---
advance: 1d
expect: {promoted: {pg: [b]}, stops: 0}
---
nodes: [{name: b, mode: evacuate}]
expect: {promoted: {pg: [a]}}
