nodes: [{name: a, confirms: true, metrics: {master-pg: 10}}, {name: b, confirms: true, metrics: {master-pg: 5}}]
workloads:
  - {name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}}
  - {name: address, with: [{workload: pg, role: promoted}]}
expect: {starts: 2, promoted: {pg: []}}
---
# The quickest to start is not promoted for that.
acks: [{workload: pg, instance: 1, outcome: started}]
expect: {promoted: {pg: []}}
---
acks: [{workload: pg, instance: 0, outcome: started}]
expect: {promoted: {pg: [a]}, running: {address: 0}}
---
acks: [{workload: pg, instance: 0, outcome: promoted}]
expect: {running: {address: [a]}}
---
acks: [{workload: address, instance: 0, outcome: started}]
move: [{workload: pg, to: b}]
expect: {running: {address: 0}, promoted: {pg: [a]}}
---
acks: [{workload: address, instance: 0, outcome: stopped}]
expect: {promoted: {pg: []}, includes: [{action: demote, node: a, reason: manual}]}
---
advance: 10m
expect: {promoted: {pg: []}, warnings: [node a has not acknowledged the demotion of pg/0]}
---
acks: [{workload: pg, instance: 0, outcome: demoted}]
expect: {promoted: {pg: [b]}, starts: 0}
---
acks: [{workload: pg, instance: 1, outcome: promoted}]
expect: {running: {address: [b], pg: [a, b]}}
