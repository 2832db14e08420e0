# Half of what serving leaves is 2 GPUs and 6 cores.
policy:
  groups: [{name: serving, quota: {gpu: 4, cpu: 4}}, {name: research, share: 0.5}]
nodes: [{name: host, capacity: {cpu: 16, gpu: 8}}]
workloads:
  - {name: train, group: research, instances: 8, demand: {gpu: 1}}
  - {name: sweep, group: research, instances: 16, demand: {cpu: 1}}
expect: {running: {train: 2, sweep: 6}}
