# app needs both instances of db on its own node, and only one of them would fit on b.
nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 1}, mode: cordon}]
workloads:
  - {name: db, instances: 2, demand: {cpu: 1}, prefer: [{node: b, score: 50}]}
  - {name: app, demand: {cpu: 1}, with: [{workload: db}], after: [{workloads: [db], count: 2}]}
---
nodes: [{name: b, mode: active}]
expect: {stops: 0, running: {db: [a, a], app: [a]}}
