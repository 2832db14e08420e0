nodes: [{name: a}, {name: b}]
---
workloads: [{name: pg, instances: 2, promote: {count: 1}, runningOn: [a, b], promotedOn: [b]}]
expect: {refused: Give it the attribute master-pg}
---
workloads: [{name: pg, instances: 2, promote: {count: 1}, runningOn: [a, b], promotedOn: [b]}]
attributes: [{node: a, name: master-pg, value: 5}, {node: b, name: master-pg, value: 5}]
expect: {promoted: {pg: [b]}, stops: 0}
---
attributes: [{node: a, name: master-pg, value: 9}, {node: b, name: master-pg, value: -INFINITY}]
expect: {promoted: {pg: [a]}}
---
# The same file again must not bring its scores back.
workloads: [{name: pg, instances: 2, promote: {count: 1}, runningOn: [a, b], promotedOn: [b]}]
attributes: [{node: a, name: master-pg, value: 5}, {node: b, name: master-pg, value: 50}]
expect: {promoted: {pg: [a]}, warnings: [none is written]}
