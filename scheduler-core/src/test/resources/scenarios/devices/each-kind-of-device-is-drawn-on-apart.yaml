nodes:
  - name: a
    devices:
      - {id: gpu, count: 2, capacity: {gpu: 1}}
      - {id: cell, count: 2, capacity: {cpu: 8}}
workloads: [{name: one, demand: {gpu: 1, cpu: 2}}, {name: two, demand: {gpu: 0.5, cpu: 6}}]
expect: {includes: [{workload: one, devices: [gpu0, cell0]}, {workload: two, devices: [gpu1, cell0]}]}
---
# Half of one cell is in use, and so only one is whole.
remove: {workloads: [two]}
workloads: [{name: wide, demand: {cpu: 12}}]
expect: {running: {wide: 0}}
---
remove: {workloads: [one]}
expect: {includes: [{workload: wide, devices: [cell0, cell1]}]}
---
workloads: [{name: crumb, demand: {cpu: 1}}]
expect: {running: {crumb: 0}}
