policy: {preemption: true}
nodes:
  - {name: c, capacity: {cpu: 8}}
  - {name: g, capacity: {cpu: 8}, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
workloads: [{name: plain, instances: 2, demand: {cpu: 4}}]
---
workloads: [{name: train, demand: {cpu: 8, gpu: 2}}]
---
# The victims on c are more, and older.
workloads: [{name: urgent, priority: 5, demand: {cpu: 8}}]
expect: {running: {urgent: [c], train: [g]}}
---
# A lower priority still comes first.
workloads: [{name: top, priority: 9, demand: {cpu: 8}}]
expect: {running: {top: [g], urgent: [c]}}
