policy: {counters: {licence: 2}}
nodes: [{name: a, capacity: {cpu: 1}, labels: {rack: r}}, {name: b, capacity: {cpu: 8}, labels: {rack: r}, mode: cordon}]
workloads:
  - {name: db, demand: {cpu: 1}}
  - {name: app, counters: {licence: 1}, with: [{workload: db, by: rack}]}
---
workloads:
  - {name: first, demand: {cpu: 1}, counters: {licence: 1}, with: [{workload: db}]}
  - {name: second, demand: {cpu: 1}, counters: {licence: 1}, with: [{workload: db}]}
---
nodes: [{name: b, mode: active}]
expect: {running: {db: [b], app: 1, first: [b], second: 0}}
