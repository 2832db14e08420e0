policy: {groups: [{name: p, quota: 2}, {name: p.hep, quota: 2, acceptSurplus: true}], counters: {licence: 1}}
nodes: [{name: a, capacity: {cpu: 8}}]
workloads:
  - {name: capped, instances: 3, demand: {cpu: 1}, group: p.hep}
  - {name: licensed, instances: 2, counters: {licence: 1}}
  - {name: low, demand: {cpu: 4}}
---
workloads: [{name: urgent, demand: {cpu: 4}, priority: 1}, {name: huge, demand: {cpu: 9}}]
