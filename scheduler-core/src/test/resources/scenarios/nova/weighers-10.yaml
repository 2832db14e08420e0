# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -2.0, free/cpu: -1.0, free/disk: -1.0}
nodes:
- name: h05
  capacity: {cpu: 16, memory: 130560, disk: 240}
- name: h01
  capacity: {cpu: 16, memory: 130560, disk: 240}
- name: h04
  capacity: {cpu: 64, memory: 130560, disk: 240}
- name: h06
  capacity: {cpu: 24, memory: 97792, disk: 960}
- name: h00
  capacity: {cpu: 24, memory: 97792, disk: 960}
- name: h03
  capacity: {cpu: 64, memory: 130560, disk: 240}
- name: h02
  capacity: {cpu: 64, memory: 130560, disk: 240}
workloads:
- name: vm00
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm01
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm02
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm03
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm04
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm05
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm06
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm07
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm08
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm09
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm10
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm11
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm12
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm13
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm14
  demand: {cpu: 4, memory: 8192, disk: 160}
- name: vm15
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm16
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm17
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm18
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm19
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm20
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm21
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm22
  demand: {cpu: 1, memory: 4096, disk: 80}
- name: vm23
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm24
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm25
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm26
  demand: {cpu: 8, memory: 65536, disk: 1}
- name: vm27
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm28
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm29
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm30
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm31
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm32
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm33
  demand: {cpu: 4, memory: 8192, disk: 1}
- name: vm34
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm35
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm36
  demand: {cpu: 8, memory: 65536, disk: 80}
- name: vm37
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm38
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm39
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm40
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm41
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm42
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm43
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm44
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm45
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm46
  demand: {cpu: 16, memory: 32768, disk: 160}
expect:
  running:
    vm00: [h01]
    vm01: [h01]
    vm02: [h05]
    vm03: [h05]
    vm04: [h05]
    vm05: [h00]
    vm06: [h00]
    vm07: [h00]
    vm08: [h06]
    vm09: [h06]
    vm10: [h06]
    vm11: [h00]
    vm12: [h05]
    vm13: []
    vm14: [h06]
    vm15: [h02]
    vm16: []
    vm17: [h02]
    vm18: [h06]
    vm19: [h05]
    vm20: [h02]
    vm21: [h03]
    vm22: [h03]
    vm23: [h04]
    vm24: [h02]
    vm25: [h02]
    vm26: [h04]
    vm27: [h04]
    vm28: [h02]
    vm29: [h04]
    vm30: []
    vm31: []
    vm32: []
    vm33: [h04]
    vm34: []
    vm35: []
    vm36: []
    vm37: [h02]
    vm38: []
    vm39: []
    vm40: []
    vm41: [h04]
    vm42: []
    vm43: []
    vm44: []
    vm45: [h02]
    vm46: []
