# The host says that it had ended well by itself before the stop came.
nodes: [{name: a, confirms: true}]
workloads: [{name: render, kind: job, duration: 1h, run: {command: [render]}}, {name: ship, kind: job, after: [render]}]
---
acks: [{workload: render, instance: 0, outcome: started}]
---
advance: 1h
acks: [{workload: render, instance: 0, outcome: finished}]
expect: {running: {ship: 1}}
