nodes: [{name: a, devices: [{id: gpu, count: 3, capacity: {gpu: 1, gpuMemory: 40Gi}}]}]
workloads: [{name: whole, demand: {gpu: 1}}, {name: mem, demand: {gpuMemory: 8Gi}}, {name: later, instances: 2, demand: {gpu: 1}}]
expect:
  running: {later: 1}
  includes: [{workload: whole, devices: [gpu0]}, {workload: mem, devices: [gpu1]}, {workload: later, devices: [gpu2]}]
