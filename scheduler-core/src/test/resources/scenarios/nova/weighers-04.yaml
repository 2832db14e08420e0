# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 3.0, free/cpu: 1.0, free/disk: 0.5}
nodes:
- name: h05
  capacity: {cpu: 16, memory: 32256, disk: 480}
- name: h07
  capacity: {cpu: 24, memory: 196096, disk: 480}
- name: h04
  capacity: {cpu: 32, memory: 130560, disk: 960}
- name: h06
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h03
  capacity: {cpu: 16, memory: 32256, disk: 480}
- name: h08
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h00
  capacity: {cpu: 16, memory: 32256, disk: 480}
- name: h09
  capacity: {cpu: 24, memory: 196096, disk: 480}
- name: h01
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h02
  capacity: {cpu: 24, memory: 196096, disk: 480}
workloads:
- name: vm00
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm01
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm02
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm03
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm04
  demand: {cpu: 1, memory: 4096, disk: 80}
- name: vm05
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm06
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm07
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm08
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm09
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm10
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm11
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm12
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm13
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm14
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm15
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm16
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm17
  demand: {cpu: 16, memory: 8192, disk: 1}
- name: vm18
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm19
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm20
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm21
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm22
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm23
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm24
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm25
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm26
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm27
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm28
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm29
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm30
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm31
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm32
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm33
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm34
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm35
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm36
  demand: {cpu: 16, memory: 8192, disk: 1}
- name: vm37
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm38
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm39
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm40
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm41
  demand: {cpu: 8, memory: 65536, disk: 80}
- name: vm42
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm43
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm44
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm45
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm46
  demand: {cpu: 8, memory: 65536, disk: 1}
- name: vm47
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm48
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm49
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm50
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm51
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm52
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm53
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm54
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm55
  demand: {cpu: 4, memory: 2048, disk: 160}
expect:
  running:
    vm00: [h02]
    vm01: [h07]
    vm02: [h09]
    vm03: [h07]
    vm04: [h02]
    vm05: [h02]
    vm06: [h02]
    vm07: [h07]
    vm08: [h09]
    vm09: [h07]
    vm10: [h04]
    vm11: [h02]
    vm12: [h01]
    vm13: [h06]
    vm14: [h08]
    vm15: [h07]
    vm16: [h01]
    vm17: [h04]
    vm18: [h09]
    vm19: [h08]
    vm20: [h09]
    vm21: [h00]
    vm22: [h08]
    vm23: [h03]
    vm24: [h01]
    vm25: [h02]
    vm26: [h05]
    vm27: [h08]
    vm28: [h07]
    vm29: [h08]
    vm30: []
    vm31: [h01]
    vm32: [h02]
    vm33: [h01]
    vm34: [h08]
    vm35: []
    vm36: []
    vm37: []
    vm38: []
    vm39: []
    vm40: []
    vm41: []
    vm42: []
    vm43: []
    vm44: []
    vm45: []
    vm46: []
    vm47: []
    vm48: []
    vm49: []
    vm50: []
    vm51: []
    vm52: []
    vm53: []
    vm54: []
    vm55: []
