nodes: [{name: a, overcommit: {cpu: 2}, devices: [{id: cell, count: 2, capacity: {cpu: 4}}]}]
workloads: [{name: vm, instances: 5, demand: {cpu: 3}}]
expect: {running: {vm: 4}}
