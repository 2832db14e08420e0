# small takes wide's place, and firm borrows the rest of it. If wide could reclaim both, they would take turns for ever.
policy:
  reclaim: true
  groups:
    - {name: a, quota: {cpu: 4, gpu: 1}, acceptSurplus: true}
    - {name: b, quota: {cpu: 8, gpu: 0}, acceptSurplus: true}
nodes:
  - {name: host, capacity: {cpu: 8, gpu: 1}}
  - {name: spare, capacity: {cpu: 4}, mode: cordon}
workloads:
  - {name: wide, group: b, demand: {cpu: 8}}
  - {name: card, group: b, demand: {gpu: 1}}
---
workloads:
  - {name: small, group: a, demand: {cpu: 2}}
  - {name: firm, group: a, preemptible: false, demand: {cpu: 6}}
expect: {running: {wide: 0, card: 1, small: 1, firm: 1}}
---
advance: 1h
expect: {starts: 0, stops: 0}
---
# Once b borrows nothing, wide has its full claim. It would have none had the pass looped and put it in quarantine.
stop: [card]
expect: {running: {wide: 1, small: 0, firm: 0}}
