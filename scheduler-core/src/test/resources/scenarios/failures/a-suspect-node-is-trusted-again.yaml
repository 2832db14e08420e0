# After a success there, or after failureTimeout. A start that is merely acknowledged is no success.
nodes: [{name: big, capacity: {cpu: 64}, confirms: true}, {name: small, capacity: {cpu: 16}, confirms: true}]
workloads: [{name: bad, kind: job, instances: 3, retries: 0, demand: {cpu: 1}}, {name: slow, kind: job, demand: {cpu: 1}}]
---
acks:
  - {workload: bad, instance: 0, outcome: failed}
  - {workload: bad, instance: 1, outcome: failed}
  - {workload: slow, instance: 0, outcome: started}
  - {workload: bad, instance: 2, outcome: failed}
---
advance: 1m
workloads: [{name: j1, kind: job, demand: {cpu: 1}}]
expect: {running: {j1: [small]}}
---
acks: [{workload: slow, instance: 0, outcome: finished}]
workloads: [{name: worse, kind: job, instances: 3, retries: 0, demand: {cpu: 1}}]
expect: {running: {worse: [big, big, big]}}
---
acks:
  - {workload: worse, instance: 0, outcome: failed}
  - {workload: worse, instance: 1, outcome: failed}
  - {workload: worse, instance: 2, outcome: failed}
---
advance: 9m
workloads: [{name: j2, kind: job, demand: {cpu: 1}}]
expect: {running: {j2: [small]}}
---
advance: 1m
workloads: [{name: j3, kind: job, demand: {cpu: 1}}]
expect: {running: {j3: [big]}}
