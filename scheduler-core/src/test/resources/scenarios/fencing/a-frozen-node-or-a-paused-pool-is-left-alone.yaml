# Fencing would free nothing.
nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}]
workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
---
silence: [a]
---
advance: 31s
expect: {starts: 0}
---
nodes: [{name: a, mode: frozen}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
nodes: [{name: a, mode: active}]
policy: {paused: true}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: the pool is paused}
---
policy: {paused: false}
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
