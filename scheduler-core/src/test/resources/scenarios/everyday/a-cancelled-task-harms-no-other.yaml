nodes: [{name: a, capacity: {cpu: 2}, confirms: true}]
workloads:
  - {name: sweep, kind: job, instances: 4, demand: {cpu: 1}}
  - {name: plot, kind: job, after: [sweep]}
---
cancel: [{workload: sweep, instance: 1}, {workload: sweep, instance: 3}]
expect: {stops: 1, includes: [{action: stop, workload: sweep, instance: 1, reason: cancelled}]}
---
acks: [{workload: sweep, instance: 1, outcome: stopped}]
expect: {starts: 1, includes: [{action: start, workload: sweep, instance: 2}]}
---
acks: [{workload: sweep, instance: 0, outcome: finished}, {workload: sweep, instance: 2, outcome: finished}]
expect: {starts: 0, running: {plot: 0}}
---
# Neither of these takes a cancellation back.
clear: [sweep]
patch: [{name: sweep, priority: 1}]
expect: {starts: 0}
---
cancel: [{workload: sweep, instance: 0}]
expect: {warnings: [has ended already]}
---
cancel: [{workload: sweep, instance: 4}]
expect: {refused: has no instance 4}
---
workloads: [{name: sweep, kind: job, instances: 4, demand: {cpu: 1}}]
expect: {starts: 2}
