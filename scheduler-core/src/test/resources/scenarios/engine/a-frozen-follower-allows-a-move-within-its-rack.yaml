nodes: [{name: a, labels: {rack: r}}, {name: b, labels: {rack: r}}, {name: c, labels: {rack: s}}]
workloads:
  - {name: db, runningOn: [a]}
  - {name: cache, with: [{workload: db, by: rack}], frozen: true, runningOn: [a]}
---
move: [{workload: db, to: c}]
expect: {refused: cache}
---
move: [{workload: db, to: b}]
expect: {stops: 1, running: {db: [b], cache: [a]}}
