policy: {counters: {licence: 1}}
nodes: [{name: a, capacity: {cpu: 64}}]
workloads: [{name: first, kind: job, duration: 1h, demand: {cpu: 4}, counters: {licence: 1}}]
---
workloads:
  - {name: long, kind: job, timeLimit: 2h, demand: {cpu: 4}, counters: {licence: 1}}
  - {name: short, kind: job, instances: 9, timeLimit: 30m, duration: 30m, demand: {cpu: 4}, counters: {licence: 1}}
---
advance: 1h
expect: {running: {long: 1, short: 0}}
