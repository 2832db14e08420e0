# When one starts, two has waited 2h. Of the jobs that fit then, only brief is shorter than that and than two's limit.
nodes: [{name: a, capacity: {cpu: 8}}]
workloads: [{name: first, kind: job, duration: 2h, demand: {cpu: 8}}]
---
workloads:
  - {name: one, kind: job, timeLimit: 10m, duration: 10m, demand: {cpu: 5}}
  - {name: two, kind: job, timeLimit: 1h, demand: {cpu: 8}}
---
advance: 1m
workloads:
  - {name: long, kind: job, timeLimit: 1h, demand: {cpu: 500m}}
  - {name: brief, kind: job, timeLimit: 30m, duration: 30m, demand: {cpu: 2}}
---
advance: 119m
expect: {running: {one: 1, brief: 1, long: 0}}
---
advance: 30m
expect: {running: {two: 1, long: 0}}
