# Berth replaces this work by itself.
nodes: [{name: a, lease: 30s}, {name: b}]
workloads:
  - {name: web, ifNodeLost: replace, runningOn: [a]}
  - {name: db, ifNodeLost: fence, runningOn: [a]}
---
silence: [a]
---
advance: 31s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
advance: 15s
expect: {running: {web: [b], db: [b]}}
