# The second stuck copy waits until 10 minutes after the first reboot.
nodes: [{name: a, confirms: true}, {name: b}]
workloads: [{name: db}]
---
acks: [{workload: db, instance: 0, outcome: started}]
---
nodes: [{name: a, mode: drain}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: no work waits for it}
---
acks: [{workload: db, instance: 0, outcome: stuck}]
---
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
---
fencing: [{node: a, stage: succeeded, fencer: one, device: {agent: fence_ipmilan}}]
fenced: [a]
expect: {running: {db: [b]}, starts: 1}
---
nodes: [{name: a, mode: active}]
workloads: [{name: disk, only: [a]}]
---
acks: [{workload: disk, instance: 0, outcome: started}]
---
stop: [disk]
---
acks: [{workload: disk, instance: 0, outcome: stuck}]
---
advance: 9m
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {refused: switched off less than 10m ago}
---
advance: 1m
fencing: [{node: a, stage: begun, fencer: one, device: {agent: fence_ipmilan}, timeout: 1m}]
expect: {starts: 0}
