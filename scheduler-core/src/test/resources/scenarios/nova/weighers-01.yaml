# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -1.0, free/cpu: 3.0, free/disk: -1.0}
nodes:
- name: h09
  capacity: {cpu: 16, memory: 65024, disk: 480}
- name: h06
  capacity: {cpu: 8, memory: 32256, disk: 1862}
- name: h02
  capacity: {cpu: 8, memory: 32256, disk: 1862}
- name: h04
  capacity: {cpu: 24, memory: 48640, disk: 480}
- name: h05
  capacity: {cpu: 16, memory: 65024, disk: 480}
- name: h08
  capacity: {cpu: 24, memory: 48640, disk: 480}
- name: h07
  capacity: {cpu: 16, memory: 65024, disk: 480}
- name: h00
  capacity: {cpu: 24, memory: 48640, disk: 480}
- name: h01
  capacity: {cpu: 24, memory: 196096, disk: 1862}
- name: h03
  capacity: {cpu: 8, memory: 65024, disk: 1862}
workloads:
- name: vm00
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm01
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm02
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm03
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm04
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm05
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm06
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm07
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm08
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm09
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm10
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm11
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm12
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm13
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm14
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm15
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm16
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm17
  demand: {cpu: 8, memory: 65536, disk: 80}
- name: vm18
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm19
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm20
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm21
  demand: {cpu: 1, memory: 4096, disk: 80}
- name: vm22
  demand: {cpu: 8, memory: 65536, disk: 80}
- name: vm23
  demand: {cpu: 8, memory: 4096, disk: 1}
- name: vm24
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm25
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm26
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm27
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm28
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm29
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm30
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm31
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm32
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm33
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm34
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm35
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm36
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm37
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm38
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm39
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm40
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm41
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm42
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm43
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm44
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm45
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm46
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm47
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm48
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm49
  demand: {cpu: 1, memory: 8192, disk: 160}
- name: vm50
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm51
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm52
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm53
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm54
  demand: {cpu: 8, memory: 4096, disk: 1}
- name: vm55
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm56
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm57
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm58
  demand: {cpu: 16, memory: 8192, disk: 20}
expect:
  running:
    vm00: [h01]
    vm01: [h00]
    vm02: [h04]
    vm03: [h08]
    vm04: [h08]
    vm05: [h08]
    vm06: [h04]
    vm07: [h00]
    vm08: [h00]
    vm09: [h04]
    vm10: [h00]
    vm11: [h05]
    vm12: [h07]
    vm13: [h09]
    vm14: []
    vm15: [h07]
    vm16: [h09]
    vm17: [h01]
    vm18: []
    vm19: [h08]
    vm20: [h07]
    vm21: [h00]
    vm22: []
    vm23: [h00]
    vm24: [h09]
    vm25: [h05]
    vm26: [h08]
    vm27: []
    vm28: [h09]
    vm29: [h07]
    vm30: [h07]
    vm31: [h09]
    vm32: [h05]
    vm33: [h05]
    vm34: [h09]
    vm35: [h08]
    vm36: [h02]
    vm37: [h06]
    vm38: [h02]
    vm39: [h03]
    vm40: [h02]
    vm41: [h03]
    vm42: [h06]
    vm43: []
    vm44: [h05]
    vm45: []
    vm46: []
    vm47: []
    vm48: [h00]
    vm49: [h02]
    vm50: []
    vm51: []
    vm52: []
    vm53: []
    vm54: []
    vm55: []
    vm56: [h03]
    vm57: []
    vm58: []
