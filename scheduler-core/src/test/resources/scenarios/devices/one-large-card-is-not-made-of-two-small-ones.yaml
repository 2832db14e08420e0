nodes:
  - {name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1, gpuMemory: 40Gi}}]}
workloads: [{name: big, demand: {gpu: 1, gpuMemory: 60Gi}}]
expect: {running: {big: 0}}
---
workloads: [{name: pair, demand: {gpu: 2, gpuMemory: 60Gi}}]
expect: {includes: [{workload: pair, devices: [gpu0, gpu1]}]}
