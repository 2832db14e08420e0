nodes: [{name: a, devices: [{id: gpu, count: 3, capacity: {gpu: 1}}]}]
workloads: [{name: first, demand: {gpu: 1}}, {name: second, kind: job, demand: {gpu: 1}}]
---
nodes: [{name: a, brokenDevices: [gpu0]}]
expect:
  stops: 1
  includes: [{action: stop, workload: first, reason: ineligible}, {action: start, workload: first, devices: [gpu2]}]
---
nodes: [{name: b, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
expect: {stops: 0}
---
nodes: [{name: a, brokenDevices: [gpu0, gpu2]}]
expect: {stops: 1, running: {first: [b], second: [a]}}
---
nodes: [{name: a, brokenDevices: []}]
workloads: [{name: pair, demand: {gpu: 2}}]
expect: {stops: 0, includes: [{workload: pair, node: a, devices: [gpu0, gpu2]}]}
