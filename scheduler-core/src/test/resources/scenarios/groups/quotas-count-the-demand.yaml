policy:
  groups:
    - {name: a, quota: {gpu: 2}, limit: {gpu: 3}, acceptSurplus: true}
    - {name: b, quota: {gpu: 6}}
nodes: [{name: g, devices: [{id: gpu, count: 8, capacity: {gpu: 1}}]}]
workloads: [{name: x, group: a, instances: 2, demand: {gpu: 1.5}}]
expect: {running: {x: 2}, warnings: ["1.5 gpu takes 2 whole devices, but quotas and limits count only 1.5"]}
---
# What runs may grow past the limit, but nothing more starts.
patch: [{name: x, demand: {gpu: 2}}]
workloads: [{name: y, group: a, demand: {gpu: 1}}]
expect: {running: {x: 2, y: 0}}
