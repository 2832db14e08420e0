nodes: [{name: g, capacity: {gpu: 2}}, {name: h, capacity: {gpu: 2}}]
workloads: [{name: s, instances: 2, demand: {gpu: 0.4}, prefer: [{node: g, score: 1}]}, {name: t, instances: 2, demand: {gpu: 0.6}, prefer: [{node: g, score: 1}]}]
---
nodes: [{name: g, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
expect: {stops: 0}
