# Research is over only in GPUs. Work that holds one gives up its cores too, and goes before work that holds none.
policy:
  reclaim: true
  groups:
    - {name: serving, quota: {gpu: 4, cpu: 8}}
    - {name: research, quota: {gpu: 0, cpu: 16}, acceptSurplus: true}
nodes:
  - {name: g, capacity: {cpu: 12, gpu: 4}}
  - {name: spare, capacity: {cpu: 12}, mode: cordon}
workloads: [{name: train, group: research, instances: 3, demand: {cpu: 2, gpu: 1}}]
---
workloads: [{name: prep, group: research, instances: 3, demand: {cpu: 2}}]
---
# It lacks only cores.
workloads: [{name: web, group: serving, demand: {cpu: 2}}]
expect: {stops: 1, running: {web: 1, train: 2, prep: 3}}
---
# It lacks only a GPU.
workloads: [{name: encode, group: serving, demand: {gpu: 3}}]
expect: {stops: 1, running: {encode: 1, train: 1, prep: 3}}
---
# It lacks both.
workloads: [{name: infer, group: serving, demand: {cpu: 4, gpu: 1}}]
expect: {stops: 1, running: {infer: 1, train: 0, prep: 3}}
---
# Nothing is borrowed any more.
workloads: [{name: late, group: serving, demand: {cpu: 2}}]
expect: {stops: 0, running: {late: 0}}
