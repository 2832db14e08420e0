nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 2}}]
workloads:
  - {name: db, demand: {cpu: 1}}
  - {name: cache, demand: {cpu: 2}, with: [{workload: db}]}
---
move: [{workload: db, to: b}]
expect: {running: {db: [b], cache: 0}, includes: [{action: stop, workload: cache, reason: together}]}
