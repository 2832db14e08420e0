# Of a's three cards one is broken, so a share there would leave no pair.
policy: {strategy: fit}
nodes:
  - {name: a, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}], brokenDevices: [gpu0]}
  - {name: b, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}]}
workloads: [{name: pair, demand: {gpu: 2}}]
---
remove: {workloads: [pair]}
---
workloads: [{name: notebook, demand: {gpu: 0.5}}]
expect: {running: {notebook: [b]}}
---
workloads: [{name: pairs, instances: 2, demand: {gpu: 2}}]
expect: {running: {pairs: [a, b]}}
