# The sweep borrows the GPU node's cores, and gives back just those that the service lacks.
policy:
  reclaim: true
  groups:
    - {name: serving, quota: {gpu: 8, cpu: 16}}
    - {name: research, quota: {gpu: 0, cpu: 16}, acceptSurplus: true}
nodes:
  - {name: c, capacity: {cpu: 16}}
  - {name: g, capacity: {cpu: 16}, devices: [{id: gpu, count: 8, capacity: {gpu: 1}}]}
workloads: [{name: sweep, kind: job, group: research, instances: 8, demand: {cpu: 4}}]
expect: {running: {sweep: 8}}
---
workloads: [{name: infer, group: serving, demand: {cpu: 4, gpu: 1}}]
expect: {stops: 1, running: {infer: [g], sweep: 7}}
