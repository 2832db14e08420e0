# Each job needs all that the other group was promised.
policy:
  reclaim: true
  groups: [{name: a, quota: {gpu: 2}}, {name: b, quota: {cpu: 8}}]
nodes: [{name: host, capacity: {cpu: 8, gpu: 2}}]
workloads: [{name: first, group: a, demand: {cpu: 8, gpu: 2}}]
---
workloads: [{name: second, group: b, demand: {cpu: 8, gpu: 2}}]
expect: {starts: 0, stops: 0}
---
workloads: [{name: modest, group: b, demand: {cpu: 8}}]
expect: {stops: 1, running: {modest: 1, first: 0, second: 0}}
