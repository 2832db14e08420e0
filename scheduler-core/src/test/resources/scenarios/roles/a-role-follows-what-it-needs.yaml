nodes: [{name: a, metrics: {master-disk: 9, master-fw: 5}}, {name: b, metrics: {master-disk: 5, master-fw: -1}}]
workloads:
  - {name: disk, instances: all, promote: {count: 1}}
  - {name: address, with: [{workload: disk, role: promoted}]}
  - {name: fw, instances: all, promote: {with: [{workload: address}]}}
expect: {promoted: {disk: [a], fw: [a]}}
---
# A better score is not worth the other's only primary.
nodes: [{name: b, metrics: {master-disk: 100}}]
expect: {promoted: {disk: [a], fw: [a]}}
---
nodes: [{name: b, metrics: {master-fw: 1}}]
expect:
  includes:
    - {action: demote, workload: fw, node: a}
    - {action: stop, workload: address, node: a}
    - {action: demote, workload: disk, node: a}
    - {action: promote, workload: disk, node: b}
    - {action: start, workload: address, node: b}
    - {action: promote, workload: fw, node: b}
