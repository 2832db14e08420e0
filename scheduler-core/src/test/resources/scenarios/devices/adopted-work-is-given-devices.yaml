nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: old, demand: {gpu: 1}, runningOn: [a]}, {name: new, demand: {gpu: 1}}]
expect:
  stops: 0
  includes: [{workload: old, reason: adopted, devices: [gpu0]}, {workload: new, devices: [gpu1]}]
