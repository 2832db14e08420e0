# The job timed out and was sent again before its host had answered.
nodes: [{name: a, confirms: true}]
workloads: [{name: dump, kind: job, duration: 1m, run: {command: [d]}}, {name: up, kind: job, after: [dump]}]
---
acks: [{workload: dump, instance: 0, outcome: started}]
---
advance: 1m
---
workloads: [{name: dump, kind: job, duration: 1m, run: {command: [d]}}, {name: up, kind: job, after: [dump]}]
---
acks: [{workload: dump, instance: 0, outcome: finished}]
expect: {running: {dump: 1, up: 0}}
