# A job that has failed stays failed when its run is patched. It takes the new run once it is cleared.
nodes: [{name: a, confirms: true}]
workloads:
  - {name: build, kind: job, retries: 0, run: {command: [make, old]}}
  - {name: ship, after: [build]}
---
acks: [{workload: build, instance: 0, outcome: failed, cause: exit code 2}]
---
patch: [{name: build, run: {command: [make, new]}}]
expect: {starts: 0}
---
clear: [build]
expect: {starts: 1, running: {build: [a], ship: 0}}
---
acks: [{workload: build, instance: 0, outcome: started}]
expect: {stops: 0}
