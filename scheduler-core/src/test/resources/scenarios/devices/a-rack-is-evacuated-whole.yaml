nodes:
  - {name: a1, capacity: {gpu: 8}, labels: {rack: a}}
  - {name: a2, capacity: {gpu: 8}, labels: {rack: a}}
workloads: [{name: svc, instances: 2, within: rack, demand: {gpu: 8}}]
---
nodes:
  - {name: b1, capacity: {gpu: 8}, labels: {rack: b}}
  - {name: b2, capacity: {gpu: 8}, labels: {rack: b}}
---
nodes: [{name: a1, mode: evacuate}, {name: a2, mode: evacuate}]
expect: {running: {svc: [b1, b2]}}
