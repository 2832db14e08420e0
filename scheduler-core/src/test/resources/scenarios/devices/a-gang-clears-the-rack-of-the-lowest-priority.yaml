policy: {preemption: true}
nodes:
  - {name: a1, capacity: {gpu: 8}, labels: {rack: a}}
  - {name: a2, capacity: {gpu: 8}, labels: {rack: a}}
  - {name: b1, capacity: {gpu: 8}, labels: {rack: b}}
  - {name: b2, capacity: {gpu: 8}, labels: {rack: b}}
workloads:
  - {name: mid, priority: 4, instances: 2, only: [a1, a2], demand: {gpu: 8}}
  - {name: low, priority: 0, instances: 2, only: [b1, b2], demand: {gpu: 8}}
---
workloads: [{name: t, priority: 5, kind: job, gang: true, instances: 2, within: rack, demand: {gpu: 8}}]
expect: {running: {t: [b1, b2]}}
