nodes: [{name: a, labels: {zone: x}}, {name: b, labels: {zone: y}}, {name: c, labels: {zone: x}, mode: frozen}]
workloads: [{name: web, instances: 3, spread: zone, runningOn: [a, b, c]}]
---
# The one to go is on the frozen node.
workloads: [{name: web, instances: 2, spread: zone}]
expect: {stops: 0}
---
move: [{workload: web, instance: 0, to: b}]
expect: {running: {web: [b, c]}}
