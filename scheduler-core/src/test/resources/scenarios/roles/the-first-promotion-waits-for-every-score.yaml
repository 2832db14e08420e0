nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
workloads: [{name: pg, instances: all, promote: {count: 1}}]
---
acks: [{workload: pg, instance: 0, outcome: started, attributes: [{node: a, name: master-pg, value: 1}]}]
expect: {promoted: {pg: []}}
---
acks: [{workload: pg, instance: 1, outcome: started, attributes: [{node: b, name: master-pg, value: 1000}]}]
expect: {promoted: {pg: [b]}}
---
acks: [{workload: pg, instance: 1, outcome: promoted}]
nodes: [{name: c, confirms: true, metrics: {master-pg: 5000}}]
expect: {promoted: {pg: [b]}, starts: 1}
---
# A failover does not wait for the newcomer.
acks: [{workload: pg, instance: 1, outcome: failed}]
expect: {promoted: {pg: [a]}, includes: [{action: promote, node: a, reason: failed}]}
