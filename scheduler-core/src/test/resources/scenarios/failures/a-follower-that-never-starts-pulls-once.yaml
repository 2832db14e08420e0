# The exporter fails everywhere. It takes the database to b once, and never back.
nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: db}, {name: exporter, maxFailures: 1, with: [{workload: db}]}]
---
acks: [{workload: db, instance: 0, outcome: started}]
---
acks: [{workload: exporter, instance: 0, outcome: failed}]
expect: {includes: [{action: stop, workload: db, to: b}]}
---
acks: [{workload: db, instance: 0, outcome: stopped}]
---
acks: [{workload: db, instance: 0, outcome: started}]
---
advance: 1m
acks: [{workload: exporter, instance: 0, outcome: failed}]
expect: {stops: 1, running: {db: [b], exporter: 0}}
---
advance: 11m
expect: {stops: 0, running: {db: [b], exporter: [b]}}
---
acks: [{workload: exporter, instance: 0, outcome: failed}]
expect: {stops: 1, running: {db: [b], exporter: 0}}
