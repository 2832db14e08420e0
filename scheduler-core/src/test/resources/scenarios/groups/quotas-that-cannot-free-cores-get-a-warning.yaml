policy:
  reclaim: true
  groups: [{name: serving, quota: {gpu: 8}}, {name: research, quota: {gpu: 0}, acceptSurplus: true}]
nodes:
  - {name: c, capacity: {cpu: 16}}
  - {name: g, capacity: {cpu: 16}, devices: [{id: gpu, count: 8, capacity: {gpu: 1}}]}
expect: {warnings: [no quota names cpu]}
---
policy:
  groups: [{name: serving, quota: {gpu: 8, cpu: 16}}, {name: research, quota: {gpu: 0, cpu: 16}, acceptSurplus: true}]
workloads: [{name: first, preemptible: false, group: research, instances: 4, only: [g], demand: {cpu: 4}}]
---
workloads: [{name: second, preemptible: false, group: research, instances: 4, demand: {cpu: 4}}]
expect: {warnings: ["group research asks for more cpu with preemptible: false than its own quota of 16"]}
---
# The quota covers the older half, which is beside the cards.
workloads: [{name: infer, group: serving, demand: {cpu: 4, gpu: 1}}]
expect: {stops: 0, running: {infer: 0}}
