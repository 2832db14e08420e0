# Research is over only in GPUs, and its work on them holds no cores.
policy:
  reclaim: true
  groups:
    - {name: serving, quota: {gpu: 4, cpu: 16}}
    - {name: research, quota: {gpu: 4, cpu: 16}, acceptSurplus: true}
nodes:
  - {name: c, capacity: {cpu: 16}}
  - {name: g, capacity: {cpu: 16}, devices: [{id: gpu, count: 8, capacity: {gpu: 1}}]}
workloads:
  - {name: sweep, kind: job, group: research, only: [g], instances: 3, demand: {cpu: 4}}
  - {name: train, kind: job, group: research, instances: 5, demand: {gpu: 1}}
---
workloads: [{name: db, group: research, preemptible: false, only: [g], demand: {cpu: 4}}]
---
workloads: [{name: infer, group: serving, demand: {cpu: 4, gpu: 1}}]
expect: {stops: 1, running: {infer: [g], sweep: 2, train: 5, db: 1}}
---
# It lacks cores and a card.
workloads: [{name: encode, group: serving, demand: {cpu: 4, gpu: 3}}]
expect: {stops: 2, running: {encode: [g], sweep: 1, train: 4, db: 1}}
---
# Research borrows no more.
workloads: [{name: late, group: serving, only: [g], demand: {cpu: 4}}]
expect: {stops: 0, running: {late: 0}}
