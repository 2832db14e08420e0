# The borrower is over by one card. Its two youngest shares are on different cards.
policy:
  reclaim: true
  quotaDimension: gpu
  groups: [{name: owner, quota: 1}, {name: guest, quota: 1, acceptSurplus: true}]
nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: old, group: guest, instances: 2, demand: {gpu: 0.6}}]
---
workloads: [{name: young, group: guest, instances: 2, demand: {gpu: 0.4}}]
---
workloads: [{name: train, group: owner, demand: {gpu: 1}}]
expect: {stops: 2, running: {train: 1, old: 1, young: 1}}
