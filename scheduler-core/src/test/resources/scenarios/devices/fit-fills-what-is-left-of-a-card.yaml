# b has more free in all, but only a has a card with room for another notebook.
policy: {strategy: fit}
nodes:
  - {name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
  - {name: b, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
workloads:
  - {name: train, demand: {gpu: 1}, only: [a]}
  - {name: infer, demand: {gpu: 0.3}, only: [a]}
  - {name: notebook, instances: 2, demand: {gpu: 0.6}, only: [b]}
---
workloads: [{name: probe, demand: {gpu: 0.3}}]
expect: {running: {probe: [b]}}
---
workloads: [{name: late, demand: {gpu: 0.6}}]
expect: {running: {late: [a]}}
