# One instance would be within the guest's quota. All eight are not, so the owner passes their hold.
policy: {groups: [{name: owner, quota: 7}, {name: guest, quota: 1, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 8}}]
workloads: [{name: first, kind: job, group: owner, duration: 10h, demand: {cpu: 1}}]
---
workloads: [{name: wide, kind: job, group: guest, timeLimit: 2h, instances: 8, gang: true, demand: {cpu: 1}}]
---
advance: 20m
workloads: [{name: mine, kind: job, group: owner, timeLimit: 12h, demand: {cpu: 1}}]
expect: {running: {mine: 1}}
