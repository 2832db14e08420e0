# Banned from a, the sidecar goes to b, and the database stays.
nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: db, runningOn: [a]}, {name: side, maxFailures: 1, with: [{workload: db, score: 1000}]}]
---
acks: [{workload: side, instance: 0, outcome: failed}]
expect: {stops: 1, running: {db: [a], side: [b]}}
