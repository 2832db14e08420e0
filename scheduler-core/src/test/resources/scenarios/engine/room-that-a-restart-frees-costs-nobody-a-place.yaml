policy: {preemption: true}
nodes: [{name: a, capacity: {memory: 8Gi}, confirms: true}]
workloads:
  - {name: web, priority: 9, demand: {memory: 5Gi}, run: {command: [v1]}, runningOn: [a]}
  - {name: batch, kind: job, demand: {memory: 2Gi}, runningOn: [a]}
  - {name: cache, demand: {memory: 1Gi}, runningOn: [a]}
---
workloads:
  - {name: web, priority: 9, demand: {memory: 1Gi}, run: {command: [v2]}}
  - {name: cache, demand: {memory: 2Gi}}
  - {name: urgent, priority: 5, demand: {memory: 3Gi}}
expect: {stops: 1, starts: 0, running: {batch: [a], cache: [a]}}
---
acks: [{workload: web, instance: 0, outcome: stopped}]
expect: {stops: 0, running: {web: [a], urgent: [a]}}
