# The hold is for a GPU that is a month away, so it does nothing for long.
nodes: [{name: a, capacity: {gpu: 1}}, {name: b, capacity: {cpu: 4}}]
workloads: [{name: train, kind: job, timeLimit: 30d, demand: {gpu: 1}}]
---
workloads:
  - {name: next, kind: job, timeLimit: 1h, demand: {gpu: 1}}
  - {name: long, kind: job, timeLimit: 2h, demand: {cpu: 4}}
  - {name: short, kind: job, instances: 200, timeLimit: 30m, duration: 30m, demand: {cpu: 4}}
---
advance: 1439m
expect: {running: {long: 0, short: 1}}
---
advance: 1m
expect: {running: {long: 1, short: 0}}
