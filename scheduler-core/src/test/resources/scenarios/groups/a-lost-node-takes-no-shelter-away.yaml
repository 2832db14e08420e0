# The quotas shrink with the pool, but db borrowed nothing.
policy:
  reclaim: true
  groups: [{name: a, quota: 4}, {name: b, quota: 4}]
nodes: [{name: one, capacity: {cpu: 4}}, {name: two, capacity: {cpu: 4}}]
workloads:
  - {name: db, group: a, preemptible: false, demand: {cpu: 4}, only: [one]}
  - {name: web, group: b, instances: 4, demand: {cpu: 1}, prefer: [{node: two, score: 100}]}
expect: {running: {db: [one], web: 4}}
---
lost: [two]
expect: {running: {db: [one], web: 0}}
