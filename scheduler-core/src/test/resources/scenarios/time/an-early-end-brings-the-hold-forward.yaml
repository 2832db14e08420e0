# The hold is from 10h until slow ends early, and then from 2h.
nodes: [{name: a, capacity: {cpu: 4}}]
workloads:
  - {name: slow, kind: job, timeLimit: 10h, duration: 1h, demand: {cpu: 1}}
  - {name: other, kind: job, timeLimit: 2h, duration: 2h, demand: {cpu: 1}}
---
workloads: [{name: wide, kind: job, timeLimit: 1h, demand: {cpu: 4}}]
---
advance: 61m
workloads: [{name: late, kind: job, timeLimit: 3h, demand: {cpu: 1}}]
expect: {running: {late: 0}}
---
advance: 59m
expect: {running: {wide: 1}}
