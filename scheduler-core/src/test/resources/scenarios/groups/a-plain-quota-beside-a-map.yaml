# Serving names only GPUs, and research only cores. Research has no claim to the GPUs that it took.
policy:
  reclaim: true
  groups:
    - {name: serving, quota: {gpu: 2}}
    - {name: research, quota: 4}
nodes: [{name: host, capacity: {cpu: 8, gpu: 2}}]
workloads: [{name: train, group: research, instances: 2, demand: {cpu: 1, gpu: 1}}]
expect: {running: {train: 2}}
---
workloads: [{name: infer, group: serving, demand: {cpu: 2, gpu: 1}}]
expect: {stops: 1, running: {infer: 1, train: 1}}
