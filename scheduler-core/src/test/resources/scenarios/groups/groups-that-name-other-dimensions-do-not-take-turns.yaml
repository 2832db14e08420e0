# Each job needs all that the other group was promised. Cores that go with GPUs within a quota are not held against it.
policy:
  reclaim: true
  groups: [{name: a, quota: {gpu: 2}}, {name: b, quota: {cpu: 8}}]
nodes: [{name: host, capacity: {cpu: 8, gpu: 2}}]
workloads: [{name: first, group: b, demand: {cpu: 8, gpu: 2}}]
---
workloads: [{name: second, group: a, demand: {cpu: 8, gpu: 2}}]
expect: {stops: 1, running: {first: 0, second: 1}}
---
workloads: [{name: modest, group: b, demand: {cpu: 8}}]
expect: {starts: 0, stops: 0}
