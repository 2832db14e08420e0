# A fencer has the node through all its devices. Another takes over when it has failed, or its time is up.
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
fencing: [{node: a, stage: begun, fencer: two, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: fencer one is at it already}
---
fencing: [{node: a, stage: succeeded, fencer: two, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {refused: fencer two has no try under way}
---
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_ipmilan, number: 1, of: 2}, cause: exit code 1}]
---
fencing: [{node: a, stage: begun, fencer: two, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: fencer one is at it already}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, timeout: 1m}]
---
fencing: [{node: a, stage: failed, fencer: one, device: {agent: fence_apc, number: 2, of: 2}, cause: exit code 1}]
expect: {starts: 0, warnings: [a is not fenced]}
---
fencing: [{node: a, stage: begun, fencer: two, device: {agent: fence_ipmilan}, timeout: 1m}]
---
advance: 74s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: fencer two is at it already}
---
advance: 1s
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: two, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {refused: fencer two has no try under way}
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
