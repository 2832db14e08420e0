# By cores alone, the user who has had every GPU for a day is the lighter one.
policy: {quotaDimension: cpu}
nodes: [{name: gpubox, capacity: {cpu: 64, gpu: 8}}, {name: cpubox, capacity: {cpu: 64}}]
workloads:
  - {name: sweep, kind: job, user: hog, instances: 5, duration: 24h, demand: {cpu: 2, gpu: 8}}
  - {name: prep, kind: job, user: modest, duration: 20h, demand: {cpu: 8}, only: [cpubox]}
---
advance: 21h
workloads: [{name: tune, kind: job, user: modest, duration: 1h, demand: {cpu: 4, gpu: 1}}]
---
advance: 3h
expect: {running: {tune: 0, sweep: 1}}
