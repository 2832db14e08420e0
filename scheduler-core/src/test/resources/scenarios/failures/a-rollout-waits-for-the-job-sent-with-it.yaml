# The old version runs on while the migration runs again.
nodes: [{name: a}]
workloads:
  - {name: app, after: [migrate], run: {command: [app, v1]}}
  - {name: migrate, kind: job, duration: 1m, run: {command: [migrate]}}
---
advance: 1h
workloads:
  - {name: app, after: [migrate], run: {command: [app, v2]}}
  - {name: migrate, kind: job, duration: 1m, run: {command: [migrate]}}
expect: {running: {app: 1, migrate: 1}, stops: 1}
---
advance: 1m
expect: {includes: [{action: stop, workload: app, reason: requested}, {action: start, workload: app}]}
