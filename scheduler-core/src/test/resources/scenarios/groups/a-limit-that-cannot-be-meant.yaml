# A limit counts all use, and lets no group borrow by itself.
nodes: [{name: host, capacity: {cpu: 16}}]
---
policy: {groups: [{name: a, quota: {cpu: 4}, limit: 2, acceptSurplus: true}]}
expect: {refused: limit of 2 cpu is below its quota of 4}
---
policy: {groups: [{name: a, quota: {}}]}
expect: {refused: quota names no dimension}
---
policy: {groups: [{name: a, quota: 4, limit: 8}]}
workloads: [{name: w, group: a, instances: 9, demand: {cpu: 1}}]
expect: {running: {w: 4}, warnings: [without acceptSurplus]}
---
policy: {groups: [{name: a, quota: {cpu: 4}, limit: {gpus: 2}}]}
expect: {warnings: ["names gpus, which no node has"]}
