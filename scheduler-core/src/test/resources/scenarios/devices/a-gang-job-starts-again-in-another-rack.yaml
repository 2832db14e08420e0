nodes:
  - {name: a1, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a2, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a3, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: b1, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: b2, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: loose, capacity: {cpu: 64}}
workloads: [{name: pair, kind: job, gang: true, instances: 2, within: rack, demand: {cpu: 4}}]
---
fenced: [b1]
---
advance: 1m
expect: {running: {pair: [a1, a2]}}
