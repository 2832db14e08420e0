# On b, front would draw store after it, and store's preference would draw it back, for ever.
nodes: [{name: a, labels: {rack: r}}, {name: b, labels: {rack: r}}]
workloads: [{name: store, labels: {tier: db}, prefer: [{node: a, score: 2}], with: [{labels: {tier: web}}]}]
---
workloads: [{name: front, labels: {tier: web}, with: [{labels: {tier: db}, by: rack}]}]
expect: {stops: 0, running: {store: [a], front: [a]}}
