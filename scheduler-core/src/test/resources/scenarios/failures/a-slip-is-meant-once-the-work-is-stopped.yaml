nodes: [{name: a}]
workloads: [{name: train, user: ann, run: {command: [train]}}]
---
workloads: [{name: train, run: {command: [train]}}]
expect: {refused: ann}
---
stop: [train]
---
workloads: [{name: train, user: bob, stopped: false}]
expect: {starts: 1}
