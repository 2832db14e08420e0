nodes:
  - {name: a, capacity: {cpu: 1}, metrics: {master-pg: 10}}
  - {name: b, capacity: {cpu: 1}, metrics: {master-pg: 5}}
workloads:
  - {name: pg, instances: all, promote: {count: 1}}
  - {name: app, demand: {cpu: 1}, with: [{workload: pg, role: promoted}]}
  - {name: other, demand: {cpu: 1}, only: [b]}
---
nodes: [{name: b, metrics: {master-pg: 20}}]
expect: {promoted: {pg: [a]}, stops: 0}
---
stop: [other]
expect: {promoted: {pg: [b]}, running: {app: [b]}}
