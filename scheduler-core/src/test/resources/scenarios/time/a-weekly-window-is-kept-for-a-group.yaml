policy: {groups: [{name: class, acceptSurplus: true}, {name: class.lab, acceptSurplus: true}]}
nodes: [{name: a, labels: {room: lab}}]
reservations:
  - {name: course, nodes: "node.labels.room == 'lab'", from: 2000-01-01 10:00+01:00, until: 2000-01-01T11:00:00Z, every: 7d, for: class}
workloads:
  - {name: web}
  - {name: notebook, group: Class.lab}
  - {name: endless, kind: job}
expect: {running: {web: 1, notebook: 1}, includes: [{action: wait, workload: endless, reason: reserved}]}
---
advance: 9h
expect: {running: {web: 0, notebook: 1}, includes: [{action: stop, workload: web, reason: drained}, {action: wait, workload: web, reason: reserved}]}
---
advance: 2h
expect: {running: {web: 1, endless: 0}}
---
advance: 166h
expect: {running: {web: 0, notebook: 1}}
---
remove: {reservations: [course]}
expect: {running: {web: 1, endless: 1}}
