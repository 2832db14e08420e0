nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: web, maxSurge: 1, run: {command: [v1]}, runningOn: [a]}]
---
nodes: [{name: a, mode: drain}]
expect: {stops: 0, includes: [{action: start, instance: 1, node: b}]}
---
acks: [{workload: web, instance: 1, outcome: started}]
expect: {stops: 0}
---
advance: 15s
expect: {starts: 0, includes: [{action: stop, instance: 0, node: a, reason: drained}]}
---
acks: [{workload: web, instance: 0, outcome: stopped}]
---
patch: [{name: web, run: {command: [v2]}}]
expect: {stops: 0, includes: [{action: start, instance: 0, node: b}]}
---
acks: [{workload: web, instance: 0, outcome: failed}]
expect: {stops: 1, includes: [{action: stop, instance: 0}]}
---
# Going back costs the old copy nothing either.
patch: [{name: web, run: {command: [v1]}}]
expect: {stops: 1, starts: 0, includes: [{action: stop, instance: 0, reason: requested}], running: {web: [b]}}
