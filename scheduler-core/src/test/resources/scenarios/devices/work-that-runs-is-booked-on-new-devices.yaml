# Nothing restarts when a pooled amount becomes cards, and what no card can hold stays until it has somewhere to go.
nodes: [{name: a, capacity: {gpu: 2}}]
workloads: [{name: notebook, instances: 3, demand: {gpu: 0.6}}]
---
nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
expect: {stops: 0, starts: 0, running: {notebook: 3}, warnings: [no device has room for notebook/2]}
---
nodes: [{name: b, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
expect: {stops: 1, includes: [{action: stop, instance: 2, reason: overloaded}], running: {notebook: [a, a, b]}}
---
workloads: [{name: small, only: [a], instances: 3, demand: {gpu: 0.4}}]
expect: {running: {small: 2}}
