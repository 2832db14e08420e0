nodes:
  - {name: a, capacity: {gpu: 8}, devices: [{id: gpu, count: 2, capacity: {gpu: 1, gpuMemory: 40Gi}}], brokenDevices: ["1"]}
expect:
  warnings:
    - "brokenDevices names 1, but it has no such device; it has gpu0, gpu1"
    - capacity has no effect for gpu
---
workloads:
  - {name: large, demand: {gpu: 1, gpuMemory: 60Gi}}
  - {name: picky, demand: {gpu: 1}, requireDevice: {gpu: "device.labels.modle == 'A100'"}}
  - {name: near, instances: 2, within: rakc}
expect:
  warnings:
    - "large: no node has sound devices that could hold 1 gpu, 60Gi gpuMemory"
    - "picky: no node has sound devices that pass its requireDevice"
    - within names rakc, but no node has that label
