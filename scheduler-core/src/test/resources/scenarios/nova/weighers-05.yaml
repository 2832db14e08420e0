# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 3.0, free/cpu: -2.0, free/disk: 0.5}
nodes:
- name: h00
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h04
  capacity: {cpu: 24, memory: 196096, disk: 240}
- name: h01
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h05
  capacity: {cpu: 24, memory: 196096, disk: 240}
- name: h03
  capacity: {cpu: 24, memory: 196096, disk: 240}
- name: h02
  capacity: {cpu: 24, memory: 196096, disk: 240}
workloads:
- name: vm00
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm01
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm02
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm03
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm04
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm05
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm06
  demand: {cpu: 8, memory: 65536, disk: 160}
- name: vm07
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm08
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm09
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm10
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm11
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm12
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm13
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm14
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm15
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm16
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm17
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm18
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm19
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm20
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm21
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm22
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm23
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm24
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm25
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm26
  demand: {cpu: 8, memory: 4096, disk: 1}
- name: vm27
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm28
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm29
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm30
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm31
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm32
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm33
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm34
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm35
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm36
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm37
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm38
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm39
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm40
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm41
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm42
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm43
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm44
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm45
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm46
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm47
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm48
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm49
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm50
  demand: {cpu: 4, memory: 16384, disk: 160}
expect:
  running:
    vm00: [h02]
    vm01: [h03]
    vm02: [h03]
    vm03: [h03]
    vm04: [h04]
    vm05: [h04]
    vm06: [h05]
    vm07: [h02]
    vm08: [h02]
    vm09: [h02]
    vm10: [h02]
    vm11: [h02]
    vm12: [h02]
    vm13: [h00]
    vm14: [h02]
    vm15: []
    vm16: [h04]
    vm17: [h04]
    vm18: [h02]
    vm19: [h00]
    vm20: [h01]
    vm21: [h01]
    vm22: [h05]
    vm23: []
    vm24: []
    vm25: []
    vm26: [h01]
    vm27: [h01]
    vm28: []
    vm29: [h02]
    vm30: []
    vm31: [h01]
    vm32: []
    vm33: []
    vm34: []
    vm35: []
    vm36: []
    vm37: []
    vm38: []
    vm39: []
    vm40: [h01]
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
