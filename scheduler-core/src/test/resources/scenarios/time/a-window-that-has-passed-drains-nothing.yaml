nodes: [{name: a}]
workloads: [{name: db}]
reservations: [{name: firmware, nodes: [a], from: 2000-01-01T01:00:00Z, until: 2000-01-01T02:00:00Z}]
---
policy: {paused: true}
---
advance: 3h
policy: {paused: false}
expect: {running: {db: 1}, stops: 0}
---
reservations: [{name: firmware, nodes: [a], from: 2000-01-01T01:00:00Z, until: 2000-01-01T02:00:00Z}]
expect: {stops: 0, warnings: [reserves nothing]}
