# Both crashed once, and run again. They are not down, so they wait their turn.
nodes: [{name: a, confirms: true}]
workloads: [{name: shop, instances: 2, run: {command: [v1]}, runningOn: [a, a]}]
---
acks:
  - {workload: shop, instance: 0, outcome: failed}
  - {workload: shop, instance: 1, outcome: failed}
---
acks:
  - {workload: shop, instance: 0, outcome: started}
  - {workload: shop, instance: 1, outcome: started}
---
advance: 10s
workloads: [{name: shop, instances: 2, run: {command: [bad]}}]
expect: {stops: 1}
