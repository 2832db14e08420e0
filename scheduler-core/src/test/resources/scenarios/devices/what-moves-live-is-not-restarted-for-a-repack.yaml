policy: {repack: true}
nodes: [{name: a, devices: [{id: cell, count: 2, capacity: {cpu: 8}}]}]
workloads: [{name: one, migrate: true, demand: {cpu: 4}}, {name: filler, demand: {cpu: 4}}, {name: two, migrate: true, demand: {cpu: 4}}]
---
remove: {workloads: [filler]}
workloads: [{name: wide, demand: {cpu: 8}}]
expect: {stops: 1, running: {wide: 0}}
