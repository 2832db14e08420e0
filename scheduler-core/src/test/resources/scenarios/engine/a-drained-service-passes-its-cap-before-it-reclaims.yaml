# Without d, x is past its cap. web may pass that, as it was drained, so nobody need be evicted for it.
policy: {reclaim: true, groups: [{name: x, share: 0.5}, {name: x.q, quota: 4, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 14}}, {name: d, capacity: {cpu: 4}}]
workloads:
  - {name: batch, group: x.q, instances: 2, demand: {cpu: 3}, runningOn: [a, a]}
  - {name: web, group: x, instances: 2, demand: {cpu: 1}, runningOn: [a, d]}
---
remove: {nodes: [d]}
expect: {stops: 1, running: {batch: 2, web: [a, a]}}
