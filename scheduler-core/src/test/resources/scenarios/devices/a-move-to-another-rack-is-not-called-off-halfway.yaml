nodes:
  - {name: a1, capacity: {gpu: 8}, labels: {rack: a}, confirms: true}
  - {name: a2, capacity: {gpu: 8}, labels: {rack: a}, confirms: true}
  - {name: a3, capacity: {gpu: 8}, labels: {rack: a}, confirms: true}
workloads: [{name: svc, instances: 3, within: rack, demand: {gpu: 8}}]
---
acks: [{workload: svc, instance: 0, outcome: started}, {workload: svc, instance: 1, outcome: started}, {workload: svc, instance: 2, outcome: started}]
nodes:
  - {name: b1, capacity: {gpu: 8}, labels: {rack: b}, confirms: true}
  - {name: c1, capacity: {gpu: 8}, labels: {rack: c}, confirms: true}
  - {name: c2, capacity: {gpu: 8}, labels: {rack: c}, confirms: true}
  - {name: c3, capacity: {gpu: 8}, labels: {rack: c}, confirms: true}
---
nodes: [{name: a1, mode: drain}, {name: a2, mode: drain}, {name: a3, mode: drain}]
---
acks: [{workload: svc, instance: 0, outcome: stopped}]
---
acks: [{workload: svc, instance: 0, outcome: started}]
---
nodes: [{name: a2, mode: active}, {name: a3, mode: active}]
expect: {stops: 0}
