# A database whose agents report their scores, with an address on its primary. The primary's host dies.
nodes:
  - {name: a, lease: 30s, confirms: true}
  - {name: b, lease: 30s, confirms: true}
  - {name: c, lease: 30s, confirms: true}
workloads:
  - {name: pg, instances: 3, maxPerNode: 1, ifNodeLost: replace, promote: {count: 1}, run: {ocf: "heartbeat:pgsql"}}
  - {name: address, with: [{workload: pg, role: promoted}], prefer: [{node: b, score: 50}], never: [c], ifNodeLost: wait, run: {systemd: address.service}}
---
advance: 5s
acks:
  - {workload: pg, instance: 0, outcome: started, attributes: [{node: a, name: master-pg, value: "1000"}]}
  - {workload: pg, instance: 1, outcome: started, attributes: [{node: b, name: master-pg, value: "100"}]}
  - {workload: pg, instance: 2, outcome: started, attributes: [{node: c, name: master-pg, value: "120"}]}
expect: {promoted: {pg: [a]}}
---
advance: 5s
acks: [{workload: pg, instance: 0, outcome: promoted}]
---
advance: 5s
acks: [{workload: address, instance: 0, outcome: started}]
---
silence: [a]
---
advance: 2m
---
by: ana
fenced: [a]
expect: {promoted: {pg: [b]}}
---
advance: 5s
acks: [{workload: pg, instance: 1, outcome: promoted}]
---
advance: 5s
acks: [{workload: address, instance: 0, outcome: started}]
expect: {running: {address: [b]}}
