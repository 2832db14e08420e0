# On a, web would leave the cores for one more like train, but not for two.
policy: {strategy: fit}
nodes:
  - {name: a, capacity: {cpu: 10}, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
  - {name: b, capacity: {cpu: 64}, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}]}
workloads: [{name: train, demand: {cpu: 4, gpu: 1}, only: [b]}]
---
workloads: [{name: web, demand: {cpu: 6}}]
expect: {running: {web: [b]}}
---
workloads: [{name: more, instances: 4, demand: {cpu: 4, gpu: 1}}]
expect: {running: {more: 4}}
