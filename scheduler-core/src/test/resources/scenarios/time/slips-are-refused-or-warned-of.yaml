nodes: [{name: a}]
workloads: [{name: web, timeLimit: 1h}]
expect: {refused: "timeLimit is for kind: job"}
---
workloads: [{name: web, notBefore: "2000-01-01 02:00"}]
expect: {refused: not a time with its zone}
---
reservations: [{name: r, nodes: [a], from: 2000-01-02T00:00:00Z, until: 2000-01-01T00:00:00Z}]
expect: {refused: until must be after from}
---
reservations: [{name: r, nodes: [a], from: 2000-01-01T00:00:00Z, until: 2000-01-02T00:00:00Z, every: 1d}]
expect: {refused: the window never closes}
---
reservations: [{name: r, nodes: [], from: 2000-01-01T00:00:00Z, until: 2000-01-02T00:00:00Z}]
expect: {refused: some names or an expression}
---
reservations: [{name: r, nodes: "workload.priority > 0", from: 2000-01-01T00:00:00Z, until: 2000-01-02T00:00:00Z}]
expect: {refused: does not compile}
---
nodes: [{name: a}]
workloads: [{name: train, kind: job, timeLimit: 9h}]
---
reservations: [{name: r, nodes: [a], from: 2000-01-01T06:00:00Z, until: 2000-01-02T00:00:00Z}]
expect: {warnings: [it stops train if still running at 2000-01-01T06:00:00Z]}
---
patch: [{name: train, timeLimit: 10h}]
expect: {warnings: [the reservation r stops it if it still runs at 2000-01-01T06:00:00Z]}
---
workloads: [{name: endless, kind: job}]
reservations: [{name: weekly, nodes: [a], from: 2001-01-01T00:00:00Z, until: 2001-01-02T00:00:00Z, every: 7d}]
expect: {warnings: [no job without a timeLimit starts on its nodes any more]}
---
remove: {reservations: [r]}
workloads: [{name: another, kind: job}, {name: web}]
expect: {warnings: ["another: it can never start"]}
---
reservations: [{name: now, nodes: "true", from: 1999-12-01T00:00:00Z, until: 2000-01-02T00:00:00Z}]
expect: {warnings: [so it drains web now, it covers every active node that web may run on]}
---
reservations: [{name: bare, nodes: a, from: 2000-01-01T00:00:00Z, until: 2000-01-02T00:00:00Z}]
expect: {refused: nodes is a list}
