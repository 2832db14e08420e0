# Tonight's run would be dropped without a word.
nodes: [{name: a}]
workloads: [{name: upload, kind: job}]
---
workloads: [{name: upload, kind: job}]
expect: {starts: 0, warnings: [has not ended]}
