# Each has a try of its own.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}, {name: c, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, instances: 2, runningOn: [a, c]}]
---
silence: [a, c]
---
advance: 31s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: c, stage: begun, fencer: two, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: c, stage: succeeded, fencer: two, device: {agent: fence_ipmilan}}]
fenced: [c]
expect: {starts: 1}
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b, b]}, starts: 1}
