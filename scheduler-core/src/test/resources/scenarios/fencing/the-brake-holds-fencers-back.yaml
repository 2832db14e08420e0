# After the brake, a node has one more lease to come back.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}, {name: c, lease: 30s}, {name: d, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a], only: [a, b]}]
---
silence: [a, c, d]
---
advance: 1h
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: the brake is on}
---
resume: [c, d]
---
advance: 29s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: only just come back}
---
advance: 1s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
