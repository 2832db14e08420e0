# Nobody knows when the GPU comes free, so no limit is short enough to take another. The spare cores are of no use to wide.
nodes: [{name: a, capacity: {cpu: 16, gpu: 4}}]
workloads:
  - {name: first, kind: job, demand: {cpu: 1, gpu: 1}}
  - {name: wide, kind: job, demand: {cpu: 4, gpu: 4}}
---
advance: 20m
workloads:
  - {name: brief, kind: job, timeLimit: 1s, demand: {gpu: 1}}
  - {name: cores, kind: job, instances: 15, demand: {cpu: 1}}
expect: {running: {brief: 0, cores: 11}}
