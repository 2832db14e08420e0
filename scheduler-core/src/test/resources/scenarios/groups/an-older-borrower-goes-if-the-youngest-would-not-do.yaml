# Either job pays back the borrowed cores, but only the older one frees the GPU as well.
policy:
  reclaim: true
  oversubscribe: true
  groups:
    - {name: serving, quota: {cpu: 4, gpu: 1}}
    - {name: research, quota: {cpu: 4, gpu: 1}, acceptSurplus: true}
nodes: [{name: host, capacity: {cpu: 8, gpu: 1, memory: 8}}]
workloads: [{name: train, group: research, demand: {cpu: 4, gpu: 1, memory: 4}}]
---
workloads: [{name: sweep, group: research, demand: {cpu: 4, memory: 4}}]
---
# Both would have to go for this one, which is more than was borrowed.
workloads: [{name: large, group: serving, demand: {cpu: 4, gpu: 1, memory: 8}}]
expect: {stops: 0}
---
workloads: [{name: infer, group: serving, demand: {cpu: 4, gpu: 1}}]
expect: {stops: 1, running: {infer: 1, sweep: 1, train: 0}}
