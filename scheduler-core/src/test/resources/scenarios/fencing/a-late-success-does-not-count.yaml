# The node may have booted, and its report be yet to be read. It is tried again.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
silence: [a]
---
advance: 31s
expect: {starts: 0}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
advance: 75s
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {starts: 0, warnings: [too late]}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
advance: 74s
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
