# A node has come meanwhile.
nodes: [{name: a, confirms: true, capacity: {cpu: 1}}]
workloads: [{name: j, kind: job, demand: {cpu: 1}}]
---
acks: [{workload: j, instance: 0, outcome: failed}]
---
acks: [{workload: j, instance: 0, outcome: failed}]
---
acks: [{workload: j, instance: 0, outcome: failed}]
---
nodes: [{name: b, confirms: true, capacity: {cpu: 1}}]
---
advance: 1s
expect: {running: {j: [b]}}
