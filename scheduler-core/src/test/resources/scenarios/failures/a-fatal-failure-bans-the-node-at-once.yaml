# A hard code, or a failed start where the workload says so. A failure after a good start is an ordinary one.
nodes: [{name: a, confirms: true}]
workloads: [{name: db}, {name: mount, startFailureIsFatal: true}, {name: ip, startFailureIsFatal: true}]
---
nodes: [{name: b, confirms: true}]
acks:
  - {workload: db, instance: 0, outcome: failed, hard: true, cause: "not installed (5)"}
  - {workload: mount, instance: 0, outcome: failed}
  - {workload: ip, instance: 0, outcome: started}
  - {workload: ip, instance: 0, outcome: failed}
expect: {running: {db: [b], mount: [b], ip: [a]}}
