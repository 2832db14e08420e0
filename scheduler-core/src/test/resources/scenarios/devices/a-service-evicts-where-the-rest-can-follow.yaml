policy: {preemption: true}
nodes:
  - {name: a1, capacity: {gpu: 8}, labels: {rack: a}}
  - {name: b1, capacity: {gpu: 8}, labels: {rack: b}}
  - {name: b2, capacity: {gpu: 8}, labels: {rack: b}}
workloads:
  - {name: old, instances: 2, only: [b1, b2], demand: {gpu: 8}}
---
workloads:
  - {name: young, only: [a1], demand: {gpu: 8}}
---
workloads: [{name: t, priority: 5, instances: 2, within: rack, demand: {gpu: 8}}]
expect: {running: {t: [b1, b2]}}
