# If the address does not run there after all, its host starts it.
nodes: [{name: a, confirms: true}]
workloads:
  - {name: pg, promote: {score: "1"}, runningOn: [a], promotedOn: [a]}
  - {name: address, with: [{workload: pg, role: promoted}], runningOn: [a]}
expect: {starts: 1}
---
acks: [{workload: pg, instance: 0, outcome: started}]
expect: {includes: [{action: start, workload: address, reason: adopted}]}
