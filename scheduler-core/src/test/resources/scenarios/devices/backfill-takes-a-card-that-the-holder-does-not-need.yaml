nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads:
  - {name: x, kind: job, duration: 1h, demand: {gpu: 0.6}}
  - {name: y, kind: job, duration: 5h, demand: {gpu: 0.6}}
---
workloads: [{name: big, kind: job, duration: 1h, demand: {gpu: 1}}]
---
advance: 20m
workloads: [{name: long, kind: job, duration: 4h, demand: {gpu: 0.3}}]
expect: {includes: [{action: start, workload: long, devices: [gpu1]}]}
---
advance: 40m
expect: {running: {big: 1}}
