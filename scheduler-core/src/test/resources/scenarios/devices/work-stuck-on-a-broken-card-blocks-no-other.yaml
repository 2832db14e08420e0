nodes: [{name: a, confirms: true, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}]}]
workloads: [{name: hung, demand: {gpu: 1}}]
---
acks: [{workload: hung, instance: 0, outcome: started}]
---
nodes: [{name: a, brokenDevices: [gpu0]}]
stop: [hung]
---
workloads: [{name: pair, demand: {gpu: 2}}]
expect: {includes: [{action: start, workload: pair, devices: [gpu1, gpu2]}]}
---
acks: [{workload: pair, instance: 0, outcome: started}, {workload: hung, instance: 0, outcome: stuck}]
expect: {stops: 0}
---
remove: {workloads: [pair]}
---
acks: [{workload: pair, instance: 0, outcome: stopped}]
workloads: [{name: singles, instances: 3, demand: {gpu: 1}}]
expect: {starts: 2}
