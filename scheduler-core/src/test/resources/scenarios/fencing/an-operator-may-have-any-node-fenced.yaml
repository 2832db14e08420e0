# The request holds in a paused pool and through all devices, and for one round only.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
policy: {paused: true}
---
fencing: [{node: a, stage: asked}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, timeout: 1m}]
---
advance: 1m
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, cause: exit code 1}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, timeout: 1m}]
---
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, cause: exit code 1}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
policy: {paused: false}
---
fencing: [{node: a, stage: asked}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
