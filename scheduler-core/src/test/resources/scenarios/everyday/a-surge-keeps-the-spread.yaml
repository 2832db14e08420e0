nodes:
  - {name: a, capacity: {cpu: 64}}
  - {name: b, capacity: {cpu: 8}}
  - {name: c, capacity: {cpu: 4}}
workloads: [{name: web, instances: 3, spread: node, maxSurge: 1, demand: {cpu: 1}, run: {command: [v1]}}]
---
patch: [{name: web, run: {command: [v2]}}]
expect: {running: {web: [a, b, c]}, starts: 3, stops: 3}
