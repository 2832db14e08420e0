nodes:
  - {name: pooled, capacity: {gpu: 8}}
  - name: mixed
    devices:
      - {id: gpu0, capacity: {gpu: 1}, labels: {model: T4}}
      - {id: gpu1, capacity: {gpu: 1}, labels: {model: A100}}
workloads: [{name: train, instances: 2, demand: {gpu: 1}, requireDevice: {gpu: 'device.labels.model == "A100"'}}]
expect: {running: {train: [mixed]}, includes: [{action: start, devices: [gpu1]}]}
---
workloads: [{name: slip, demand: {cpu: 1}, requireDevice: {gpu: "true"}}]
expect: {refused: "requireDevice names gpu, of which it demands none"}
