# Beside first, wide would be past the team's quota and long would not. That neither lets long pass nor gives it the hold.
policy: {groups: [{name: team, quota: 4, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 4}}]
workloads: [{name: first, kind: job, group: team, duration: 1h, demand: {cpu: 3}}]
---
workloads: [{name: wide, kind: job, group: team, timeLimit: 1h, demand: {cpu: 4}}]
---
advance: 20m
workloads: [{name: long, kind: job, group: team, timeLimit: 5h, demand: {cpu: 1}}]
expect: {includes: [{action: wait, workload: long, reason: held}]}
---
advance: 40m
expect: {running: {wide: 1, long: 0}}
