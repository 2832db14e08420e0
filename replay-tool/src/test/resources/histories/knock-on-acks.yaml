# What the hosts of knock-on.yaml then say.
{advance: 5s, acks: [{workload: app, instance: 0, outcome: stopped}]}
---
{advance: 5s, acks: [{workload: db, instance: 0, outcome: stopped}]}
---
{advance: 5s, acks: [{workload: batch, instance: 0, outcome: stopped}]}
---
{advance: 5s, acks: [{workload: db, instance: 0, outcome: started}]}
---
{advance: 5s, acks: [{workload: app, instance: 0, outcome: started}]}
