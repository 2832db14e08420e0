# Neither team's wide job waits for the other's, and the filler takes neither node.
policy: {groups: [{name: red, quota: 4}, {name: blue, quota: 4}, {name: guests, quota: 0, acceptSurplus: true}]}
nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}}]
workloads:
  - {name: on-a, kind: job, group: guests, duration: 1h, demand: {cpu: 1}, only: [a]}
  - {name: on-b, kind: job, group: guests, duration: 2h, demand: {cpu: 1}, only: [b]}
---
workloads:
  - {name: red, kind: job, group: red, timeLimit: 5h, demand: {cpu: 4}}
  - {name: blue, kind: job, group: blue, timeLimit: 5h, demand: {cpu: 4}}
---
advance: 20m
workloads: [{name: filler, kind: job, group: guests, timeLimit: 3h, demand: {cpu: 1}}]
expect: {running: {filler: 0}, includes: [{action: wait, workload: filler, reason: held}]}
---
advance: 100m
expect: {running: {red: [a], blue: [b], filler: 0}}
