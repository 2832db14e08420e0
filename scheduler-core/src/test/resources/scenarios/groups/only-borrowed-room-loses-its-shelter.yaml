# The quota covers db, which came first. Of the borrowers, the preemptible one goes first.
policy:
  reclaim: true
  groups: [{name: a, quota: 4, acceptSurplus: true}, {name: b, quota: 4}]
nodes: [{name: one, capacity: {cpu: 4}}, {name: two, capacity: {cpu: 4}}]
workloads: [{name: db, group: a, preemptible: false, demand: {cpu: 4}, only: [one]}]
---
workloads: [{name: batch, group: a, demand: {cpu: 1}}]
---
workloads: [{name: squat, group: a, preemptible: false, instances: 3, demand: {cpu: 1}}]
---
workloads: [{name: pinned, group: b, demand: {cpu: 1}, only: [one]}]
expect: {stops: 0}
---
workloads: [{name: small, group: b, demand: {cpu: 1}}]
expect: {stops: 1, running: {batch: 0, squat: 3, small: 1}}
---
workloads: [{name: large, group: b, demand: {cpu: 2}}]
expect: {running: {db: 1, squat: 1, large: 1}, includes: [{action: stop, workload: squat, reason: reclaimed}]}
