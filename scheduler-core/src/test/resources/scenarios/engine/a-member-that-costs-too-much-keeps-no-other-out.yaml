# On b, large would leave the followers no room. small would.
nodes: [{name: a, capacity: {cpu: 2}}, {name: b, capacity: {cpu: 4}, mode: cordon}]
workloads:
  - {name: db, demand: {cpu: 1}}
  - {name: follower, instances: 2, demand: {cpu: 0.5}, with: [{workload: db}]}
---
workloads:
  - {name: large, demand: {cpu: 3}, with: [{workload: db}]}
  - {name: small, demand: {cpu: 1}, with: [{workload: db}]}
---
nodes: [{name: b, mode: active}]
expect: {running: {db: [b], follower: [b, b], small: [b], large: 0}}
