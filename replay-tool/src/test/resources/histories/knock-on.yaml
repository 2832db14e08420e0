# Draining a evicts batch from b to make room for db, which app runs after. Every host confirms.
policy: {preemption: true}
nodes: [{name: a, capacity: {cpu: 2}, confirms: true}, {name: b, capacity: {cpu: 2}, confirms: true}]
workloads:
  - {name: db, demand: {cpu: 2}, priority: 5, runningOn: [a]}
  - {name: app, after: [db], priority: 5, runningOn: [b]}
  - {name: batch, demand: {cpu: 2}, runningOn: [b]}
---
{advance: 1h, by: ops, note: kernel, nodes: [{name: c, capacity: {cpu: 1}}, {name: a, mode: drain}]}
