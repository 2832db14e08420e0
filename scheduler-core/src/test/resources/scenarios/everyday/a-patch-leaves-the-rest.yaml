nodes: [{name: a, capacity: {cpu: 4, memory: 4Gi}}, {name: b, capacity: {cpu: 4, memory: 4Gi}}]
workloads:
  - {name: web, user: ada, only: [a], demand: {cpu: 1, memory: 2Gi}, run: {command: [web, v1], env: {PORT: "80"}}}
---
patch: [{name: web, instances: 3}]
expect: {running: {web: [a, a]}, stops: 0, waits: 1}
---
# The memory stays, so the third still has no room on a.
patch: [{name: web, demand: {cpu: 500m}}]
expect: {running: {web: [a, a]}, stops: 0, starts: 0}
---
patch: [{name: web, only: null}]
expect: {running: {web: [a, a, b]}, stops: 0}
---
# What is there already is no new run.
patch: [{name: web, run: {command: [web, v1]}}]
expect: {stops: 0}
---
patch: [{name: web, run: {env: {PORT: null}}}]
expect: {stops: 3, starts: 3}
---
patch: [{name: web, instances: 1}, {name: wbe, instances: 2}]
expect: {refused: "patch: there is no workload wbe", running: {web: 3}}
---
patch: [{name: web, run: {params: {ip: 192.0.2.1}}}]
expect: {refused: it has no ocf}
---
patch: [{name: web, user: bob}]
expect: {refused: it is ada's}
---
patch: [{name: web, duration: 1h}]
expect: {refused: "duration is for kind: job"}
---
patch: [{name: web, run: {env: {LD_PRELOAD: /tmp/x.so}}}]
expect: {refused: env may not set LD_PRELOAD}
---
workloads: [{name: db, instances: 2}]
patch: [{name: db, instances: 1}, {name: web, stopped: true}]
expect: {running: {db: 1, web: 0}}
