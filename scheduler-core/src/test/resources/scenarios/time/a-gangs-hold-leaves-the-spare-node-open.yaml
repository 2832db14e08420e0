# The gang needs 3 of the 4 nodes at 2h. It holds the two busy ones and one idle one, so one long job may start.
nodes:
  - {name: a, capacity: {cpu: 1}}
  - {name: b, capacity: {cpu: 1}}
  - {name: c, capacity: {cpu: 1}}
  - {name: d, capacity: {cpu: 1}}
workloads:
  - {name: first, kind: job, instances: 2, duration: 2h, demand: {cpu: 1}, only: [c, d]}
  - {name: gang, kind: job, gang: true, instances: 3, duration: 1h, demand: {cpu: 1}}
---
advance: 20m
workloads: [{name: long, kind: job, instances: 2, duration: 9h, demand: {cpu: 1}}]
expect: {running: {long: [b]}}
---
advance: 100m
expect: {running: {gang: [a, c, d]}}
