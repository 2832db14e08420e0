# Two restarts are at once. Then the wait doubles from 1 s to 5 minutes, until a copy stays up for minReady.
nodes: [{name: a, confirms: true}]
workloads: [{name: app, maxFailures: 100, failureTimeout: 1d}]
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 999ms
expect: {starts: 0}
---
advance: 1ms
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 1999ms
expect: {starts: 0}
---
advance: 1ms
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 4s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 8s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 16s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 32s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 64s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 128s
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 255999ms
expect: {starts: 0}
---
advance: 1ms
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 299999ms
expect: {starts: 0}
---
advance: 1ms
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {stops: 1, starts: 0}
---
advance: 299999ms
expect: {starts: 0}
---
advance: 1ms
expect: {starts: 1}
---
acks: [{workload: app, instance: 0, outcome: started}]
---
advance: 15s
acks: [{workload: app, instance: 0, outcome: failed}]
expect: {starts: 1}
