nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}}]
reservations: [{name: firmware, nodes: [b], from: 2000-01-01T01:00:00Z, until: 2000-01-01T05:00:00Z}]
workloads: [{name: gang, kind: job, gang: true, instances: 2, timeLimit: 2h, demand: {cpu: 4}}]
expect: {includes: [{action: wait, workload: gang, reason: reserved}]}
---
advance: 5h
expect: {running: {gang: [a, b]}}
