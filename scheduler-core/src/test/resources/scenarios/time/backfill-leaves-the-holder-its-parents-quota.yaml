policy:
  groups:
    - {name: lab, quota: 6}
    - {name: lab.a, quota: 3, acceptSurplus: true}
    - {name: lab.b, quota: 0, acceptSurplus: true}
    - {name: guests, quota: 0, acceptSurplus: true}
nodes: [{name: a, capacity: {cpu: 8}}]
workloads: [{name: first, kind: job, group: guests, duration: 1h, demand: {cpu: 4}}]
---
workloads: [{name: wide, kind: job, group: lab.a, timeLimit: 1h, demand: {cpu: 6}}]
---
advance: 20m
workloads: [{name: long, kind: job, group: lab.b, timeLimit: 9h, demand: {cpu: 1}}]
expect: {running: {long: 0}}
---
advance: 40m
expect: {running: {wide: 1}}
