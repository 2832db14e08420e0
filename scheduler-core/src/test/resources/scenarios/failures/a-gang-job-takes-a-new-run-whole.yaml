# Its ranks never run two versions.
nodes: [{name: a, confirms: true}]
workloads: [{name: g, kind: job, gang: true, instances: 3, run: {command: [v1]}}]
---
acks: [{workload: g, instance: 0, outcome: started}, {workload: g, instance: 1, outcome: started}, {workload: g, instance: 2, outcome: started}]
---
workloads: [{name: g, kind: job, gang: true, instances: 3, run: {command: [v2]}}]
expect: {stops: 3}
---
acks: [{workload: g, instance: 0, outcome: stopped}]
expect: {starts: 0}
---
acks: [{workload: g, instance: 1, outcome: stopped}, {workload: g, instance: 2, outcome: stopped}]
expect: {starts: 3}
