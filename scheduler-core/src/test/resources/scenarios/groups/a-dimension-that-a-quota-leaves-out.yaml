# Research names no cores, so none cap it. It gives way to the group that was promised some.
policy:
  reclaim: true
  groups:
    - {name: serving, quota: {gpu: 2, cpu: 4}}
    - {name: research, quota: {gpu: 0}}
nodes: [{name: host, capacity: {cpu: 8, gpu: 2}}]
workloads:
  - {name: sweep, group: research, instances: 8, demand: {cpu: 1}}
  - {name: train, group: research, demand: {gpu: 1}}
expect: {running: {sweep: 8, train: 0}, includes: [{action: wait, workload: train, reason: quota}]}
---
workloads: [{name: infer, group: serving, instances: 3, demand: {cpu: 2, gpu: 0.5}}]
expect: {running: {infer: 2, sweep: 4}}
