policy: {preemption: true}
nodes: [{name: a, capacity: {cpu: 3}, confirms: true}]
workloads:
  - {name: lax, priority: 1, maxSurge: 1, demand: {cpu: 1}, run: {command: [v1]}, runningOn: [a]}
  - {name: strict, priority: 1, maxSurge: 1, maxUnavailable: 0, demand: {cpu: 1}, run: {command: [v1]}, runningOn: [a]}
  - {name: batch, demand: {cpu: 1}, runningOn: [a]}
---
# Nobody is evicted for an extra copy.
patch: [{name: lax, run: {command: [v2]}}, {name: strict, run: {command: [v2]}}]
expect:
  stops: 1
  starts: 0
  includes: [{action: stop, workload: lax, instance: 0}, {action: wait, workload: strict, reason: no-room}]
---
nodes: [{name: b, capacity: {cpu: 1}, confirms: true}]
expect: {stops: 0, includes: [{action: start, workload: strict, instance: 1, node: b}]}
---
workloads: [{name: sweep, kind: job, maxSurge: 1}]
expect: {refused: maxSurge is for a service}
---
workloads: [{name: plain, maxUnavailable: 0}]
expect: {refused: "maxUnavailable is 0, and must be at least 1"}
