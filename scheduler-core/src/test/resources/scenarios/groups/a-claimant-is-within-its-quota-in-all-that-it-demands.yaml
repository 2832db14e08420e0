# Each group is over in another dimension. What would borrow reclaims nothing, so the pool comes to rest.
policy:
  reclaim: true
  groups:
    - {name: a, quota: {cpu: 6, gpu: 1}, acceptSurplus: true}
    - {name: b, quota: {cpu: 2, gpu: 3}, acceptSurplus: true}
nodes: [{name: host, capacity: {cpu: 8, gpu: 4}}]
workloads:
  - {name: cards, group: a, demand: {cpu: 2, gpu: 3}}
  - {name: cores, group: b, demand: {cpu: 6, gpu: 1}}
expect: {running: {cards: 1, cores: 1}}
---
workloads:
  - {name: a-more, group: a, demand: {cpu: 2, gpu: 1}}
  - {name: b-more, group: b, demand: {cpu: 1, gpu: 1}}
expect: {starts: 0, stops: 0}
---
# Cores are still owed to a, whatever GPUs it has borrowed.
stop: [a-more, b-more]
workloads: [{name: a-cpu, group: a, demand: {cpu: 4}}]
expect: {stops: 1, running: {a-cpu: 1, cards: 1, cores: 0}}
---
advance: 1h
expect: {starts: 0, stops: 0}
