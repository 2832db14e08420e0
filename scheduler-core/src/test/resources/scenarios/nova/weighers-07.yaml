# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 3.0, free/cpu: -2.0, free/disk: 1.0}
nodes:
- name: h07
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h14
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h06
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h11
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h00
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h04
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h12
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h09
  capacity: {cpu: 16, memory: 65024, disk: 1862}
- name: h02
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h13
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h08
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h01
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h03
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h10
  capacity: {cpu: 8, memory: 65024, disk: 240}
- name: h05
  capacity: {cpu: 8, memory: 65024, disk: 240}
workloads:
- name: vm00
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm01
  demand: {cpu: 8, memory: 65536, disk: 1}
- name: vm02
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm03
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm04
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm05
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm06
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm07
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm08
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm09
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm10
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm11
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm12
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm13
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm14
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm15
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm16
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm17
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm18
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm19
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm20
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm21
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm22
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm23
  demand: {cpu: 1, memory: 8192, disk: 160}
- name: vm24
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm25
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm26
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm27
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm28
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm29
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm30
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm31
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm32
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm33
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm34
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm35
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm36
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm37
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm38
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm39
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm40
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm41
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm42
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm43
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm44
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm45
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm46
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm47
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm48
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm49
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm50
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm51
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm52
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm53
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm54
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm55
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm56
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm57
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm58
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm59
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm60
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm61
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm62
  demand: {cpu: 1, memory: 8192, disk: 80}
expect:
  running:
    vm00: [h01]
    vm01: []
    vm02: [h00]
    vm03: [h01]
    vm04: [h01]
    vm05: [h02]
    vm06: [h01]
    vm07: [h04]
    vm08: []
    vm09: [h06]
    vm10: [h03]
    vm11: [h05]
    vm12: [h08]
    vm13: [h07]
    vm14: [h10]
    vm15: [h10]
    vm16: [h11]
    vm17: [h13]
    vm18: [h13]
    vm19: [h13]
    vm20: [h14]
    vm21: [h09]
    vm22: [h09]
    vm23: [h09]
    vm24: [h12]
    vm25: []
    vm26: [h12]
    vm27: [h05]
    vm28: [h08]
    vm29: [h09]
    vm30: []
    vm31: []
    vm32: []
    vm33: []
    vm34: []
    vm35: [h13]
    vm36: [h08]
    vm37: []
    vm38: []
    vm39: [h09]
    vm40: []
    vm41: [h09]
    vm42: []
    vm43: [h13]
    vm44: []
    vm45: []
    vm46: [h14]
    vm47: []
    vm48: [h14]
    vm49: []
    vm50: [h14]
    vm51: []
    vm52: []
    vm53: []
    vm54: [h05]
    vm55: []
    vm56: [h14]
    vm57: [h02]
    vm58: []
    vm59: [h09]
    vm60: []
    vm61: []
    vm62: []
