nodes: [{name: a, confirms: true, devices: [{id: gpu, count: 4, capacity: {gpu: 1}}]}]
workloads: [{name: serve, instances: 2, demand: {gpu: 0.5}}]
expect: {includes: [{instance: 0, devices: [gpu0]}, {instance: 1, devices: [gpu0]}]}
---
acks: [{workload: serve, instance: 0, outcome: started}, {workload: serve, instance: 1, outcome: started}]
---
patch: [{name: serve, demand: {gpu: 0.4}}]
expect: {stops: 0}
---
patch: [{name: serve, demand: {gpu: 4}}]
expect: {refused: is running}
---
patch: [{name: serve, demand: {gpu: 1}}]
expect: {stops: 1, starts: 0, includes: [{action: stop, instance: 0}]}
---
acks: [{workload: serve, instance: 0, outcome: stopped}]
expect: {stops: 0, includes: [{action: start, instance: 0, devices: [gpu1]}]}
