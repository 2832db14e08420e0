nodes: [{name: a, metrics: {master-db: 9}}, {name: b, metrics: {master-db: 5}}]
workloads: [{name: db, instances: 4, maxPerNode: 2, promote: {count: 2}}]
expect: {promoted: {db: [a, b]}}
---
patch: [{name: db, promote: {count: 1}}]
expect: {promoted: {db: [a]}, stops: 0}
