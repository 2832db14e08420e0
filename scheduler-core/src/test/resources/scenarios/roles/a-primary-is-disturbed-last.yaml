nodes: [{name: a, metrics: {master-pg: 1}}, {name: b, metrics: {master-pg: 1}}, {name: c, metrics: {master-pg: 9}}]
workloads: [{name: pg, instances: 3, maxPerNode: 1, promote: {count: 1}}]
---
patch: [{name: pg, instances: 2}]
expect: {running: {pg: [a, c]}, promoted: {pg: [c]}}
---
patch: [{name: pg, prefer: [{node: b, score: 5}], never: []}]
expect: {running: {pg: [b, c]}, promoted: {pg: [c]}}
---
nodes: [{name: c, mode: evacuate}]
expect: {running: {pg: [a, b]}, promoted: {pg: [b]}}
