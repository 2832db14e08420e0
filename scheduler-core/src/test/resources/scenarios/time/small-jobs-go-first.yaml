# By limit × demand: 4, 3 and 2 core-hours. The gang counts whole, and the job without a limit keeps its arrival.
policy: {holdAfter: 7d}
nodes: [{name: a, capacity: {cpu: 2}}]
workloads: [{name: first, kind: job, duration: 1m, demand: {cpu: 2}}]
---
workloads:
  - {name: plain, kind: job, duration: 1m, demand: {cpu: 2}}
  - {name: gang, kind: job, gang: true, instances: 2, timeLimit: 2h, duration: 1m, demand: {cpu: 1}}
  - {name: middle, kind: job, timeLimit: 90m, duration: 1m, demand: {cpu: 2}}
  - {name: small, kind: job, timeLimit: 1h, duration: 1m, demand: {cpu: 2}}
  - {name: last, kind: job, duration: 1m, demand: {cpu: 2}}
---
advance: 1m
expect: {running: {plain: 1}, starts: 1}
---
advance: 1m
expect: {running: {small: 1}, starts: 1}
---
advance: 1m
expect: {running: {middle: 1}, starts: 1}
---
advance: 1m
expect: {running: {gang: 2, last: 0}}
