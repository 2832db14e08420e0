# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 1.0, free/cpu: -1.0, free/disk: -2.0}
nodes:
- name: h02
  capacity: {cpu: 24, memory: 196096, disk: 240}
- name: h03
  capacity: {cpu: 32, memory: 65024, disk: 1862}
- name: h00
  capacity: {cpu: 24, memory: 196096, disk: 240}
- name: h05
  capacity: {cpu: 32, memory: 65024, disk: 1862}
- name: h06
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h04
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h01
  capacity: {cpu: 24, memory: 196096, disk: 240}
workloads:
- name: vm00
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm01
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm02
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm03
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm04
  demand: {cpu: 8, memory: 65536, disk: 80}
- name: vm05
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm06
  demand: {cpu: 4, memory: 8192, disk: 1}
- name: vm07
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm08
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm09
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm10
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm11
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm12
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm13
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm14
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm15
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm16
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm17
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm18
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm19
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm20
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm21
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm22
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm23
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm24
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm25
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm26
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm27
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm28
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm29
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm30
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm31
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm32
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm33
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm34
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm35
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm36
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm37
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm38
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm39
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm40
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm41
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm42
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm43
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm44
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm45
  demand: {cpu: 4, memory: 8192, disk: 1}
- name: vm46
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm47
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm48
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm49
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm50
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm51
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm52
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm53
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm54
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm55
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm56
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm57
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm58
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm59
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm60
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm61
  demand: {cpu: 2, memory: 8192, disk: 1}
expect:
  running:
    vm00: [h00]
    vm01: [h01]
    vm02: [h01]
    vm03: [h02]
    vm04: [h02]
    vm05: [h00]
    vm06: [h00]
    vm07: [h04]
    vm08: [h00]
    vm09: [h04]
    vm10: [h00]
    vm11: [h06]
    vm12: [h03]
    vm13: [h05]
    vm14: [h00]
    vm15: [h00]
    vm16: [h00]
    vm17: [h06]
    vm18: []
    vm19: [h06]
    vm20: []
    vm21: [h05]
    vm22: []
    vm23: [h05]
    vm24: [h00]
    vm25: [h05]
    vm26: [h05]
    vm27: [h05]
    vm28: [h03]
    vm29: []
    vm30: [h05]
    vm31: []
    vm32: [h03]
    vm33: []
    vm34: []
    vm35: [h03]
    vm36: []
    vm37: []
    vm38: [h03]
    vm39: []
    vm40: []
    vm41: []
    vm42: []
    vm43: []
    vm44: []
    vm45: []
    vm46: [h05]
    vm47: []
    vm48: []
    vm49: []
    vm50: []
    vm51: []
    vm52: [h03]
    vm53: []
    vm54: []
    vm55: []
    vm56: []
    vm57: []
    vm58: []
    vm59: []
    vm60: []
    vm61: []
