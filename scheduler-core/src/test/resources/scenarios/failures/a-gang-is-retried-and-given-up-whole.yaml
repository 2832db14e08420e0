# No rank starts while one of the last try may run, and one that had finished runs again too.
nodes: [{name: a, confirms: true}]
workloads: [{name: mpi, kind: job, gang: true, instances: 3, retries: 1}]
---
acks: [{workload: mpi, instance: 0, outcome: finished}]
---
acks: [{workload: mpi, instance: 1, outcome: failed}]
expect: {starts: 0, includes: [{action: stop, workload: mpi, instance: 2, reason: gang}]}
---
acks: [{workload: mpi, instance: 2, outcome: stopped}]
expect: {starts: 3}
---
acks: [{workload: mpi, instance: 1, outcome: failed}]
expect: {stops: 3, running: {mpi: 0}, warnings: [given up]}
---
acks: [{workload: mpi, instance: 0, outcome: stopped}, {workload: mpi, instance: 2, outcome: stopped}]
expect: {starts: 0}
---
clear: [mpi]
expect: {starts: 3}
