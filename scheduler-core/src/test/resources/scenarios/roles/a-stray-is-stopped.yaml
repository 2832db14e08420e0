nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: address}]
---
acks:
  - {workload: address, instance: 0, outcome: started}
  - {workload: address, instance: 0, node: a, outcome: stray}
expect: {stops: 0}
---
acks: [{workload: address, instance: 0, node: b, outcome: stray}]
expect:
  running: {address: [a]}
  includes: [{action: stop, node: b, reason: stray}]
  warnings: [address was found running on b]
