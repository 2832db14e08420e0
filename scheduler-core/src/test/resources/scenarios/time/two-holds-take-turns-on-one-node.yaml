# Blue's hold begins when red's limit is up. The filler would fit beside red, and would then delay blue.
policy: {groups: [{name: red, quota: 0, acceptSurplus: true}, {name: blue, quota: 0, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 8}}]
workloads: [{name: first, kind: job, group: red, duration: 1h, demand: {cpu: 4}}]
---
workloads: [{name: red, kind: job, group: red, timeLimit: 1h, duration: 1h, demand: {cpu: 6}}]
---
advance: 1m
workloads: [{name: blue, kind: job, group: blue, timeLimit: 1h, demand: {cpu: 8}}]
---
advance: 19m
workloads:
  - {name: filler, kind: job, group: red, timeLimit: 3h, demand: {cpu: 1}}
  - {name: fits, kind: job, group: red, timeLimit: 100m, duration: 100m, demand: {cpu: 1}}
expect: {running: {filler: 0, fits: 1}}
---
advance: 40m
expect: {running: {red: 1, blue: 0, filler: 0}}
---
advance: 1h
expect: {running: {blue: 1, filler: 0}}
