# Also between two devices.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
silence: [a]
---
advance: 31s
expect: {starts: 0}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, timeout: 1m}]
---
resume: [a]
---
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, cause: exit code 1}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, timeout: 1m}]
expect: {refused: no work waits for it}
---
expect: {running: {db: [a]}}
