nodes: [{name: a}, {name: b}]
attributes: [{node: b, name: pingd, value: 1000}, {node: b, name: site, value: east, forever: true}]
workloads:
  - {name: gateway, require: "node.metrics.pingd > 0"}
  - {name: local, require: "node.labels.site == 'east'"}
expect: {running: {gateway: [b], local: [b]}}
---
fenced: [b]
---
nodes: [{name: b}]
expect: {running: {gateway: 0, local: [b]}}
