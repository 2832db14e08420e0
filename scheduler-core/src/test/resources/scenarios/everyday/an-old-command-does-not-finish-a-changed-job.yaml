# The old command ends just as its stop goes out. The job has yet to do what it now says.
nodes: [{name: a, confirms: true}]
workloads:
  - {name: build, kind: job, run: {command: [make, old]}, runningOn: [a]}
  - {name: ship, after: [build]}
---
patch: [{name: build, run: {command: [make, new]}}]
expect: {stops: 1}
---
acks: [{workload: build, instance: 0, outcome: finished}]
expect: {starts: 1, running: {build: [a], ship: 0}}
---
acks: [{workload: build, instance: 0, outcome: finished}]
expect: {running: {build: 0, ship: [a]}}
