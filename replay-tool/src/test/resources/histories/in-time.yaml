# A morning with a hold, a backfill, a deferred job, a time-out and two reservations.
policy: {holdAfter: 30m}
nodes:
  - {name: a, capacity: {cpu: 4}}
  - {name: b, capacity: {cpu: 1}, labels: {rack: secret-rack}}
workloads:
  - {name: web, demand: {cpu: 1}, only: [b]}
  - {name: first, kind: job, timeLimit: 6h, duration: 6h, demand: {cpu: 2}}
  - {name: wide, kind: job, timeLimit: 4h, duration: 4h, demand: {cpu: 4}}
---
advance: 1h
id: chg-7
by: ops
reservations:
  - {name: firmware, nodes: "node.labels.rack == 'secret-rack'", from: 2000-01-01T02:00:00Z, until: 2000-01-01T05:00:00Z}
  - {name: audit, nodes: [a], from: 2000-01-02T00:00:00Z, until: 2000-01-02T01:00:00Z, every: 7d, for: finance}
---
workloads:
  - {name: short, kind: job, timeLimit: 1h, demand: {cpu: 1}}
  - {name: long, kind: job, timeLimit: 8h, duration: 8h, demand: {cpu: 1}, only: [a]}
  - {name: nightly, kind: job, timeLimit: 10m, duration: 10m, notBefore: 2000-01-01T22:00:00Z}
---
advance: 2h
