nodes: [{name: a, confirms: true, metrics: {master-pg: 5}}, {name: b, confirms: true, metrics: {master-pg: 10}}]
workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {count: 1}, runningOn: [a, b]}]
expect: {promoted: {pg: []}}
---
acks: [{workload: pg, instance: 1, outcome: started}]
expect: {promoted: {pg: []}}
---
acks: [{workload: pg, instance: 0, outcome: stuck}]
expect: {promoted: {pg: []}}
---
acks: [{workload: pg, instance: 0, outcome: stopped}]
expect: {promoted: {pg: [b]}}
