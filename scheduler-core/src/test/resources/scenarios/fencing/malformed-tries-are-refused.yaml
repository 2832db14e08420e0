# Each names what it lacks.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
silence: [a]
---
advance: 31s
expect: {starts: 0}
---
fencing: [{node: x, stage: asked}]
expect: {refused: there is no node x}
---
fencing: [{node: a, stage: begun}]
expect: {refused: begun needs a fencer}
---
fencing: [{node: a, stage: begun, fencer: one}]
expect: {refused: begun needs a device}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: x}}]
expect: {refused: begun needs a timeout}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: x, number: 2, of: 1}, timeout: 1m}]
expect: {refused: device.of is 1}
---
fencing: [{node: a, stage: late}]
expect: {refused: for the scheduler to say}
