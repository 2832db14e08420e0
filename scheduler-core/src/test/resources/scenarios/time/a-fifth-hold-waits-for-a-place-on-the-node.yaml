# Each team's turn comes, and the filler gets in between none of them.
policy:
  groups:
    - {name: t1, quota: 0, acceptSurplus: true}
    - {name: t2, quota: 0, acceptSurplus: true}
    - {name: t3, quota: 0, acceptSurplus: true}
    - {name: t4, quota: 0, acceptSurplus: true}
    - {name: t5, quota: 0, acceptSurplus: true}
    - {name: last, quota: 0, acceptSurplus: true}
nodes: [{name: a, capacity: {cpu: 4}}]
workloads: [{name: first, kind: job, group: last, duration: 1h, demand: {cpu: 1}}]
---
workloads:
  - {name: w1, kind: job, group: t1, duration: 1h, demand: {cpu: 4}}
  - {name: w2, kind: job, group: t2, duration: 1h, demand: {cpu: 4}}
  - {name: w3, kind: job, group: t3, duration: 1h, demand: {cpu: 4}}
  - {name: w4, kind: job, group: t4, duration: 1h, demand: {cpu: 4}}
  - {name: w5, kind: job, group: t5, duration: 1h, demand: {cpu: 4}}
---
advance: 20m
workloads: [{name: filler, kind: job, group: last, duration: 9h, demand: {cpu: 1}}]
---
advance: 280m
expect: {running: {w5: 1, filler: 0}}
