nodes:
  - {name: a1, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a2, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: a3, capacity: {cpu: 4}, labels: {rack: a}}
  - {name: b1, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: b2, capacity: {cpu: 4}, labels: {rack: b}}
  - {name: loose, capacity: {cpu: 64}}
workloads: [{name: mpi, instances: 2, labels: {job: mpi}, with: [{labels: {job: mpi}, by: rack}], demand: {cpu: 4}}]
expect: {warnings: ["use within: rack"]}
---
workloads: [{name: own, instances: 2, with: [{workload: own, by: rack}]}]
expect: {refused: "use within"}
