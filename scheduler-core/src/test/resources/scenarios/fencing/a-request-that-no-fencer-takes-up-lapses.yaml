# A fencer that starts later must not switch off a healthy node.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
fencing: [{node: a, stage: asked}]
---
advance: 15s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
fencing: [{node: a, stage: asked}]
---
fencing: [{node: a, stage: called-off}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
