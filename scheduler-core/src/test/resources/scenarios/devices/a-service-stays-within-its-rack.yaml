nodes:
  - {name: a1, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a2, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a3, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: b1, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: b2, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: loose, capacity: {cpu: 64}}
workloads: [{name: db, instances: 3, within: rack, demand: {cpu: 4}}]
expect: {running: {db: [a1, a2, a3]}}
---
nodes: [{name: a3, mode: drain}]
expect: {running: {db: [a1, a2]}}
---
nodes: [{name: a1, mode: drain}, {name: a2, mode: drain}]
expect: {running: {db: [b1, b2]}}
---
nodes: [{name: a1, mode: active}, {name: a3, mode: active, labels: {rack: b}}]
expect: {running: {db: [b1, b2, a3]}}
---
nodes: [{name: b1, labels: {rack: a}}]
expect: {stops: 1, includes: [{action: stop, node: b1, reason: ineligible}], running: {db: [b2, a3]}}
