# The guest has no quota, so its small dependent protects neither itself nor the store.
policy:
  reclaim: true
  groups: [{name: guest, acceptSurplus: true}, {name: owner, quota: 8}]
nodes: [{name: host, capacity: {cpu: 8}}]
workloads:
  - {name: store, group: guest, demand: {cpu: 7}}
  - {name: front, group: guest, preemptible: false, after: [store], demand: {cpu: 1}}
---
workloads: [{name: web, group: owner, demand: {cpu: 4}}]
expect: {running: {web: 1, store: 0, front: 0}}
