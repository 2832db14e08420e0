nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: db, runningOn: [a]}, {name: old, runningOn: [a]}]
---
remove: {workloads: [old]}
---
acks:
  - {workload: old, instance: 0, outcome: stuck}
  - {workload: db, instance: 0, outcome: stuck, hard: true, cause: not allowed on this host}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_dummy}, timeout: 60s}]
expect: {refused: no work waits for it}
---
acks: [{workload: db, instance: 0, outcome: stuck, cause: stop returned 1}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_dummy}, timeout: 60s}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_dummy}}]
fenced: [a]
expect: {running: {db: [b]}}
