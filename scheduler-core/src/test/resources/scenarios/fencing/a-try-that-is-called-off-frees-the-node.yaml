# A fencer that heard too late that it may begin runs nothing.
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
fencing: [{node: a, stage: called-off, fencer: one}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {refused: has no try under way}
---
fencing: [{node: a, stage: begun, fencer: two, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: two, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
