# Only the migration starts, and the old copies run on.
nodes: [{name: a, confirms: true}]
workloads: [{name: mig, kind: job, run: {command: [mv1]}}, {name: shop, instances: 2, after: [mig], run: {command: [v1]}}]
---
acks: [{workload: mig, instance: 0, outcome: finished}]
---
acks: [{workload: shop, instance: 0, outcome: started}, {workload: shop, instance: 1, outcome: started}]
---
workloads: [{name: mig, kind: job, run: {command: [mv2]}}, {name: shop, instances: 3, after: [mig], run: {command: [v2]}}]
expect: {starts: 1}
---
acks: [{workload: mig, instance: 0, outcome: finished}]
expect: {includes: [{action: start, workload: shop, instance: 2}]}
