nodes: [{name: a, metrics: {master-pg: 10}}, {name: b, metrics: {master-pg: 5}}, {name: c, metrics: {master-pg: -1}}]
workloads:
  - {name: pg, instances: all, promote: {count: 1}}
  - {name: files, with: [{workload: pg, role: promoted}]}
  - {name: address, with: [{workload: files}], prefer: [{node: b, score: 6}, {node: c, score: 1000}]}
  - {name: guest, with: [{workload: pg, role: promoted, pulls: false}], prefer: [{node: a, score: 1000}]}
expect: {promoted: {pg: [b]}, running: {address: [b], guest: [b]}}
---
patch: [{name: address, never: [b]}]
expect: {promoted: {pg: [a]}, running: {files: [a], address: [a], guest: [a]}}
