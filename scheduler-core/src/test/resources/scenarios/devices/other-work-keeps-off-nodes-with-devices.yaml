nodes:
  - {name: small, capacity: {cpu: 4}}
  - {name: gpubox, capacity: {cpu: 64}, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
workloads: [{name: web, instances: 3, demand: {cpu: 2}}]
expect: {running: {web: [small, small, gpubox]}}
---
remove: {workloads: [web]}
workloads: [{name: fan, demand: {cpu: 1}, prefer: [{node: gpubox, score: 5}]}, {name: plain, demand: {cpu: 1}}]
expect: {running: {fan: [gpubox], plain: [small]}}
---
rebalance: {maxMoves: 5}
expect: {stops: 0}
