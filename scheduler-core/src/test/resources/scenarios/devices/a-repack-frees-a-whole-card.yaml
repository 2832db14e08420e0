policy: {repack: true}
nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: one, demand: {gpu: 0.5}}, {name: filler, demand: {gpu: 0.5}}, {name: two, demand: {gpu: 0.5}}]
---
remove: {workloads: [filler]}
---
workloads: [{name: whole, demand: {gpu: 1}}]
expect:
  stops: 1
  running: {one: [a], two: [a], whole: [a]}
  includes: [{action: stop, workload: two, reason: repacked, for: whole}, {action: start, workload: two, devices: [gpu0]}]
