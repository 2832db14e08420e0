# Lab is over because of lab.a. The younger work of lab.b is within its own quota.
policy:
  reclaim: true
  groups:
    - {name: lab, quota: 4, acceptSurplus: true}
    - {name: lab.a, quota: 2, acceptSurplus: true}
    - {name: lab.b, quota: 2}
    - {name: shop, quota: 2}
nodes: [{name: host, capacity: {cpu: 6}}]
workloads: [{name: old, group: lab.a, preemptible: false, instances: 2, demand: {cpu: 2}}]
---
workloads: [{name: young, group: lab.b, preemptible: false, demand: {cpu: 2}}]
---
workloads: [{name: web, group: shop, demand: {cpu: 2}}]
expect: {running: {web: 1, young: 1, old: 1}}
