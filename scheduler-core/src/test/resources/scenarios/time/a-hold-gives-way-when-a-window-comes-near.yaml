# From 2h on, wide could not end before the window, so the node is held for it no more.
nodes: [{name: a, capacity: {cpu: 4}}]
reservations: [{name: firmware, nodes: [a], from: 2000-01-01T06:00:00Z, until: 2000-01-01T08:00:00Z}]
workloads: [{name: first, kind: job, duration: 3h, demand: {cpu: 1}}]
---
workloads:
  - {name: wide, kind: job, timeLimit: 4h, demand: {cpu: 4}}
  - {name: next, kind: job, timeLimit: 2h, duration: 2h, demand: {cpu: 4}}
---
advance: 150m
workloads: [{name: small, kind: job, timeLimit: 3h, demand: {cpu: 1}}]
expect: {running: {small: 0}}
---
advance: 30m
expect: {running: {next: 1}}
---
remove: {workloads: [small]}
---
advance: 5h
expect: {running: {wide: 1}}
