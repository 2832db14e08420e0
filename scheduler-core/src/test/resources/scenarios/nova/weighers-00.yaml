# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -2.0, free/cpu: -2.0, free/disk: 1.0}
nodes:
- name: h06
  capacity: {cpu: 64, memory: 130560, disk: 960}
- name: h03
  capacity: {cpu: 8, memory: 32256, disk: 1862}
- name: h04
  capacity: {cpu: 8, memory: 32256, disk: 1862}
- name: h00
  capacity: {cpu: 64, memory: 130560, disk: 960}
- name: h01
  capacity: {cpu: 8, memory: 32256, disk: 1862}
- name: h05
  capacity: {cpu: 32, memory: 261632, disk: 1862}
- name: h02
  capacity: {cpu: 64, memory: 130560, disk: 960}
- name: h07
  capacity: {cpu: 32, memory: 261632, disk: 1862}
workloads:
- name: vm00
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm01
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm02
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm03
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm04
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm05
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm06
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm07
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm08
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm09
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm10
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm11
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm12
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm13
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm14
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm15
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm16
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm17
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm18
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm19
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm20
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm21
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm22
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm23
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm24
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm25
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm26
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm27
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm28
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm29
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm30
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm31
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm32
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm33
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm34
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm35
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm36
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm37
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm38
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm39
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm40
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm41
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm42
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm43
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm44
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm45
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm46
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm47
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm48
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm49
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm50
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm51
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm52
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm53
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm54
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm55
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm56
  demand: {cpu: 2, memory: 16384, disk: 20}
expect:
  running:
    vm00: [h01]
    vm01: [h03]
    vm02: [h05]
    vm03: [h01]
    vm04: [h05]
    vm05: [h04]
    vm06: [h05]
    vm07: [h07]
    vm08: [h07]
    vm09: []
    vm10: [h07]
    vm11: [h05]
    vm12: [h00]
    vm13: [h00]
    vm14: []
    vm15: [h00]
    vm16: [h01]
    vm17: [h01]
    vm18: [h07]
    vm19: [h00]
    vm20: [h02]
    vm21: [h00]
    vm22: [h00]
    vm23: [h05]
    vm24: [h02]
    vm25: [h00]
    vm26: [h02]
    vm27: [h07]
    vm28: [h06]
    vm29: [h00]
    vm30: [h02]
    vm31: [h02]
    vm32: [h02]
    vm33: [h02]
    vm34: [h02]
    vm35: [h06]
    vm36: [h06]
    vm37: [h00]
    vm38: []
    vm39: [h06]
    vm40: []
    vm41: [h02]
    vm42: []
    vm43: []
    vm44: []
    vm45: [h02]
    vm46: []
    vm47: [h07]
    vm48: [h02]
    vm49: [h00]
    vm50: []
    vm51: []
    vm52: [h02]
    vm53: []
    vm54: []
    vm55: []
    vm56: []
