# Two of four GPUs weigh more than four of sixteen cores. Two of sixteen weigh less.
nodes: [{name: host, capacity: {cpu: 16, gpu: 4}}]
workloads:
  - {name: cards, user: ann, demand: {gpu: 2}, only: [host]}
  - {name: cores, user: bob, demand: {cpu: 4}}
---
advance: 24h
nodes: [{name: slot, capacity: {seat: 8}}, {name: more, capacity: {gpu: 12}}]
policy: {counters: {licence: 1}}
workloads:
  - {name: bobs, user: bob, demand: {seat: 1}, counters: {licence: 1}}
  - {name: anns, user: ann, demand: {seat: 1}, counters: {licence: 1}}
expect: {running: {anns: 1, bobs: 0}}
---
remove: {workloads: [anns, bobs], nodes: [more]}
---
workloads:
  - {name: anns, user: ann, demand: {seat: 1}, counters: {licence: 1}}
  - {name: bobs, user: bob, demand: {seat: 1}, counters: {licence: 1}}
expect: {running: {anns: 0, bobs: 1}}
