nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: train, kind: job, demand: {gpu: 1}}]
---
patch: [{name: train, demand: {gpu: 2}}]
expect: {refused: a job is not restarted on others}
---
patch: [{name: train, demand: {gpu: null}}]
expect: {refused: would give to others}
