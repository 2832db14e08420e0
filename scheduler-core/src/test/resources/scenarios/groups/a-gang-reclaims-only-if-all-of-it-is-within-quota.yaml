# Three members fit the cores but not the GPUs of the quota.
policy:
  reclaim: true
  groups:
    - {name: owner, quota: {cpu: 8, gpu: 2}, acceptSurplus: true}
    - {name: guest, quota: {cpu: 0, gpu: 0}, acceptSurplus: true}
nodes: [{name: host, capacity: {cpu: 8, gpu: 4}}]
workloads: [{name: fill, group: guest, instances: 4, demand: {cpu: 1, gpu: 1}}]
---
workloads: [{name: train, group: owner, gang: true, instances: 3, demand: {cpu: 1, gpu: 1}}]
expect: {starts: 0, stops: 0}
---
workloads: [{name: train, group: owner, gang: true, instances: 2, demand: {cpu: 1, gpu: 1}}]
expect: {stops: 2, running: {train: 2, fill: 2}}
