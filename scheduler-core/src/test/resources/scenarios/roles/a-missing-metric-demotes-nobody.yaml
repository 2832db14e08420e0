nodes: [{name: a, metrics: {lag: 0}}, {name: b, metrics: {lag: 3}}]
workloads: [{name: pg, instances: all, promote: {score: "100 - node.metrics.lag"}}]
---
nodes: [{name: a, metrics: {lag: null}}]
expect: {promoted: {pg: [a]}}
---
nodes: [{name: a, metrics: {lag: 200}}]
expect: {promoted: {pg: [b]}, includes: [{action: demote, reason: ineligible}]}
