nodes: [{name: a, confirms: true, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: leaving, demand: {gpu: 0.6}}, {name: staying, demand: {gpu: 0.6}}]
---
acks: [{workload: leaving, instance: 0, outcome: started}, {workload: staying, instance: 0, outcome: started}]
---
# Without the copy that is stopping, 0.8 is free: enough in all, and on no one card.
stop: [leaving]
workloads: [{name: next, demand: {gpu: 0.5}}, {name: small, demand: {gpu: 0.3}}]
expect: {starts: 1, includes: [{action: start, workload: small, devices: [gpu1]}]}
---
acks: [{workload: leaving, instance: 0, outcome: stopped}]
expect: {includes: [{action: start, workload: next, devices: [gpu0]}]}
