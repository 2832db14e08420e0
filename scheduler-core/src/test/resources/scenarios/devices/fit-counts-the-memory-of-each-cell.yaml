# Both nodes have 7 cores and 32 pages free. Only a has the cores and the pages for another database in one cell.
policy: {strategy: fit}
nodes:
  - {name: a, devices: [{id: cell, count: 2, capacity: {cores: 8, pages: 32}}]}
  - {name: b, devices: [{id: cell, count: 2, capacity: {cores: 8, pages: 32}}]}
workloads:
  - {name: database, demand: {cores: 2, pages: 16}, only: [a]}
  - {name: build, demand: {cores: 7, pages: 16}, only: [a]}
  - {name: cache, demand: {cores: 2, pages: 28}, only: [b]}
  - {name: render, demand: {cores: 7, pages: 4}, only: [b]}
---
workloads: [{name: small, demand: {cores: 2, pages: 2}}]
expect: {running: {small: [b]}}
---
workloads: [{name: replica, demand: {cores: 2, pages: 16}}]
expect: {running: {replica: [a]}}
