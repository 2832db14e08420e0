# After an hour a card's worth is free, and after three hours a card.
policy: {holdAfter: 0s}
nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads:
  - {name: early, kind: job, timeLimit: 1h, demand: {gpu: 0.5}}
---
workloads: [{name: late, kind: job, timeLimit: 3h, demand: {gpu: 0.5}}]
---
workloads: [{name: serve, demand: {gpu: 0.5}}]
---
workloads: [{name: whole, kind: job, timeLimit: 1h, demand: {gpu: 1}}]
---
# It shares the card that the holder does not wait for.
workloads: [{name: beside, kind: job, timeLimit: 9h, demand: {gpu: 0.5}}]
expect: {includes: [{action: start, workload: beside, devices: [gpu1]}]}
---
advance: 61m
---
workloads: [{name: long, kind: job, timeLimit: 5h, demand: {gpu: 0.1}}, {name: short, kind: job, timeLimit: 90m, demand: {gpu: 0.4}}]
expect: {running: {long: 0, short: 1, whole: 0}}
---
advance: 2h
expect: {running: {whole: 1}}
