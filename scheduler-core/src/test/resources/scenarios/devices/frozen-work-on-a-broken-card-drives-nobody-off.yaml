nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
workloads: [{name: pinned, demand: {gpu: 1}}, {name: healthy, demand: {gpu: 1}}]
---
nodes: [{name: b, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
patch: [{name: pinned, frozen: true}]
---
nodes: [{name: a, brokenDevices: [gpu0]}]
expect: {stops: 0, running: {pinned: [a], healthy: [a]}}
