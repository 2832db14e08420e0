# At 2h there are 8 cores, and wide needs 6. The other 2 are anybody's, once.
nodes: [{name: a, capacity: {cpu: 8}}]
workloads:
  - {name: first, kind: job, duration: 2h, demand: {cpu: 4}}
  - {name: wide, kind: job, duration: 1h, demand: {cpu: 6}}
---
advance: 20m
workloads: [{name: web, instances: 3, demand: {cpu: 1}}]
expect: {running: {web: 2}, includes: [{action: wait, workload: web, reason: held}]}
---
advance: 100m
expect: {running: {wide: 1, web: 2}}
