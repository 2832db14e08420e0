policy: {holdAfter: 0s}
nodes:
  - {name: a1, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a2, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a3, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: b1, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: b2, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: loose, capacity: {cpu: 64}}
workloads:
  - {name: serve, only: [a1, a2], instances: 2, demand: {cpu: 4}}
  - {name: busy, kind: job, timeLimit: 1h, only: [b1], demand: {cpu: 4}}
---
workloads: [{name: pair, kind: job, gang: true, instances: 2, within: rack, timeLimit: 1h, demand: {cpu: 4}}]
---
workloads: [{name: long, kind: job, instances: 2, never: [loose], timeLimit: 5h, demand: {cpu: 4}}]
expect: {running: {long: [a3]}}
---
advance: 61m
expect: {running: {pair: [b1, b2]}}
