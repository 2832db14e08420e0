nodes: [{name: a}, {name: b}]
workloads: [{name: pg, instances: 2, promote: {score: "1"}, run: {ocf: "heartbeat:pgsql"}, runningOn: [a, b], promotedOn: [a]}]
lost: [a]
expect: {promoted: {pg: [a]}, warnings: [node a is lost]}
---
# Editing the node says nothing of its host.
nodes: [{name: a, mode: drain}]
expect: {promoted: {pg: [a]}, stops: 0}
---
fenced: [a]
expect: {promoted: {pg: [b]}, running: {pg: [b]}}
