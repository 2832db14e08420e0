# A lost node may be tried, and a silent one may not. Only a success frees its work.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
silence: [a]
---
advance: 20s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
advance: 11s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, timeout: 1m}]
expect: {starts: 0}
---
advance: 2s
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, cause: exit code 1}]
expect: {starts: 0}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, timeout: 1m}]
expect: {starts: 0}
---
advance: 3s
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_apc, number: 2, of: 2}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
