# Its work may be running again. If the power went only afterwards, it is lost and fenced anew.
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
resume: [a]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [a]}, starts: 0, stops: 0, warnings: [had come back meanwhile]}
---
silence: [a]
---
advance: 31s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
