nodes: [{name: a}, {name: b}]
---
workloads: [{name: pg, instances: 2, promote: {count: 1}, runningOn: [a, b], promotedOn: [b]}]
expect: {refused: Give it the attribute master-pg}
---
workloads: [{name: pg, instances: 2, promote: {count: 1}, runningOn: [a, b], promotedOn: [b]}]
attributes: [{node: a, name: master-pg, value: 5}, {node: b, name: master-pg, value: 5}]
expect: {promoted: {pg: [b]}, stops: 0}
