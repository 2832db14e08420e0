# There is room beside wide at 1h, but long would then keep it past the team's cap.
policy: {groups: [{name: team, quota: 6}, {name: guests, quota: 0, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 8}}]
workloads: [{name: first, kind: job, group: guests, duration: 1h, demand: {cpu: 4}}]
---
workloads: [{name: wide, kind: job, group: team, timeLimit: 1h, demand: {cpu: 6}}]
---
advance: 20m
workloads: [{name: long, kind: job, group: team, timeLimit: 9h, demand: {cpu: 1}}]
expect: {running: {long: 0}}
---
advance: 40m
expect: {running: {wide: 1}}
