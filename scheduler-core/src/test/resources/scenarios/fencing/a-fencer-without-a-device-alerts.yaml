# An operator can still vouch for the node.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
silence: [a]
---
advance: 31s
expect: {starts: 0}
---
fencing: [{node: a, stage: failed, fencer: one, cause: it has no device for that node}]
expect: {starts: 0, warnings: [a is not fenced]}
---
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
