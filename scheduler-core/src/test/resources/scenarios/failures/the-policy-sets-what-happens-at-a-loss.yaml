# It holds for every workload that does not say, from the step that sets it. Fencing a node that reports warns.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s, mode: cordon}]
workloads: [{name: web, run: {command: [web]}}, {name: db, ifNodeLost: wait, run: {command: [db]}}]
---
policy: {ifNodeLost: replace}
nodes: [{name: b, mode: active}]
silence: [a]
---
advance: 1m
expect: {starts: 1, includes: [{action: start, workload: web, node: b}], warnings: [db]}
---
fenced: [b]
expect: {warnings: [still reporting]}
