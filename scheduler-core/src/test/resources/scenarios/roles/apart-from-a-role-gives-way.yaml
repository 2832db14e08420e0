nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}]
workloads:
  - {name: pg, instances: all, promote: {count: 1}}
  - {name: backup, priority: 9, apart: [{workload: pg, role: promoted}]}
  - {name: reader, with: [{workload: pg, role: unpromoted}]}
expect: {running: {backup: [b], reader: [b]}, stops: 0}
---
move: [{workload: pg, role: promoted}]
expect:
  running: {backup: [a], reader: [a], pg: [a, b]}
  includes: [{action: stop, workload: backup}, {action: demote}, {action: start, workload: backup}]
---
# The choice outlasts a's better score and an edit.
advance: 1h
expect: {promoted: {pg: [b]}}
---
patch: [{name: pg, priority: 1}]
expect: {promoted: {pg: [b]}}
---
clear: [pg]
expect: {promoted: {pg: [a]}}
