# Both tasks run again, and what was sent with them waits for this run.
nodes: [{name: a, confirms: true}]
workloads:
  - {name: ship, kind: job, after: [render], run: {command: [ship]}}
  - {name: render, kind: job, instances: 2, duration: 1h, run: {command: [render]}}
---
acks: [{workload: render, instance: 0, outcome: finished}, {workload: render, instance: 1, outcome: started}]
---
advance: 2h
acks: [{workload: render, instance: 1, outcome: stopped}]
expect: {starts: 0, warnings: [timed out, ship]}
---
advance: 22h
workloads:
  - {name: ship, kind: job, after: [render], run: {command: [ship]}}
  - {name: render, kind: job, instances: 2, duration: 1h, run: {command: [render]}}
expect: {running: {render: 2, ship: 0}}
---
acks: [{workload: render, instance: 0, outcome: finished}, {workload: render, instance: 1, outcome: finished}]
expect: {running: {ship: 1}}
