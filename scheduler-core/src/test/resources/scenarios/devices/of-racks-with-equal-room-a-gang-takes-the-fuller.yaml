nodes:
  - {name: a1, capacity: {gpu: 12}, labels: {rack: a}}
  - {name: a2, capacity: {gpu: 12}, labels: {rack: a}}
  - {name: b1, capacity: {gpu: 8}, labels: {rack: b}}
  - {name: b2, capacity: {gpu: 8}, labels: {rack: b}}
workloads: [{name: t, kind: job, gang: true, instances: 2, within: rack, demand: {gpu: 8}}]
expect: {running: {t: [b1, b2]}}
