# The nodes differ only in which card is the old one. On a, the probe would break into the whole card.
policy: {strategy: fit}
nodes:
  - {name: a, devices: [{id: gpu0, capacity: {gpu: 1}, labels: {age: new}}, {id: gpu1, capacity: {gpu: 1}, labels: {age: old}}]}
  - {name: b, devices: [{id: gpu0, capacity: {gpu: 1}, labels: {age: old}}, {id: gpu1, capacity: {gpu: 1}, labels: {age: new}}]}
workloads: [{name: train, demand: {gpu: 1}}]
---
remove: {workloads: [train]}
---
workloads: [{name: half, instances: 2, maxPerNode: 1, demand: {gpu: 0.5}}]
expect: {running: {half: [a, b]}}
---
workloads: [{name: probe, demand: {gpu: 0.5}, requireDevice: {gpu: "device.labels.age == 'old'"}}]
expect: {running: {probe: [b]}, includes: [{action: start, workload: probe, devices: [gpu0]}]}
