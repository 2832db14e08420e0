policy: {preemption: true}
nodes:
  - {name: a1, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a2, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a3, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: b1, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: b2, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: loose, capacity: {cpu: 64}}
workloads:
  - {name: guard, priority: 9, only: [b1], demand: {cpu: 4}}
  - {name: low, instances: 3, only: [a1, a2, a3], demand: {cpu: 4}}
---
workloads: [{name: pair, kind: job, priority: 5, gang: true, instances: 2, within: rack, demand: {cpu: 4}}]
expect: {stops: 2, running: {pair: 2, low: 1}}
