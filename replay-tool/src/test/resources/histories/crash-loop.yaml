# db fails until it is banned, and web is interrupted, gets stuck and fails on its way out.
nodes: [{name: a, confirms: true}]
workloads: [{name: db, maxFailures: 4, run: {command: [db]}}, {name: web, run: {command: [web]}}]
---
acks: [{workload: db, instance: 0, outcome: failed, cause: exit code 3, output: "starting\n\e[31mFATAL\e[0m:\tno config\n"}]
---
acks: [{workload: db, instance: 0, outcome: failed, cause: exit code 3}]
---
acks: [{workload: db, instance: 0, outcome: failed, cause: exit code 3, output: "boom\n"}]
---
advance: 5s
acks: [{workload: db, instance: 0, outcome: failed, cause: signal 9, output: "boom\n"}]
---
acks: [{workload: web, instance: 0, outcome: interrupted, cause: its lease ran out}]
---
stop: [web]
---
acks: [{workload: web, instance: 0, outcome: stuck, cause: stop timed out, output: "still flushing"}]
---
advance: 1m
acks: [{workload: web, instance: 0, outcome: failed, cause: exit code 1}]
---
advance: 11m
