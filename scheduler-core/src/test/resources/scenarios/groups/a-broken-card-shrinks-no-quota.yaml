# Both groups stay within their quotas, so work on sound cards is not reclaimed, whether it is preemptible or not.
policy:
  reclaim: true
  groups:
    - {name: a, quota: {gpu: 4}}
    - {name: b, quota: {gpu: 4}}
nodes: [{name: g, devices: [{id: gpu, count: 8, capacity: {gpu: 1}}]}]
workloads:
  - {name: db, group: a, preemptible: false, demand: {gpu: 2}}
  - {name: train, group: a, kind: job, gang: true, instances: 2, demand: {gpu: 1}}
---
workloads: [{name: web, group: b, instances: 3, demand: {gpu: 1}}]
---
nodes: [{name: g, brokenDevices: [gpu7]}]
---
workloads: [{name: small, group: b, demand: {gpu: 0.5}}]
expect: {stops: 0, running: {db: 1, train: 2, small: 0}}
---
nodes: [{name: g, brokenDevices: [gpu5, gpu6, gpu7]}]
expect: {stops: 2, running: {db: 1, train: 2, web: 1}}
---
nodes: [{name: g, brokenDevices: []}]
expect: {stops: 0, running: {web: 3, small: 1}}
