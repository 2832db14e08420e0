# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 1.0, free/cpu: -2.0, free/disk: 3.0}
nodes:
- name: h09
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h01
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h00
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h06
  capacity: {cpu: 16, memory: 130560, disk: 1862}
- name: h07
  capacity: {cpu: 16, memory: 32256, disk: 960}
- name: h02
  capacity: {cpu: 16, memory: 32256, disk: 960}
- name: h05
  capacity: {cpu: 8, memory: 15872, disk: 960}
- name: h08
  capacity: {cpu: 64, memory: 523776, disk: 1862}
- name: h04
  capacity: {cpu: 8, memory: 15872, disk: 960}
- name: h03
  capacity: {cpu: 64, memory: 523776, disk: 1862}
workloads:
- name: vm00
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm01
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm02
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm03
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm04
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm05
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm06
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm07
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm08
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm09
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm10
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm11
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm12
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm13
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm14
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm15
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm16
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm17
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm18
  demand: {cpu: 2, memory: 4096, disk: 80}
- name: vm19
  demand: {cpu: 4, memory: 16384, disk: 160}
- name: vm20
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm21
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm22
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm23
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm24
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm25
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm26
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm27
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm28
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm29
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm30
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm31
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm32
  demand: {cpu: 8, memory: 65536, disk: 20}
- name: vm33
  demand: {cpu: 16, memory: 8192, disk: 80}
- name: vm34
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm35
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm36
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm37
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm38
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm39
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm40
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm41
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm42
  demand: {cpu: 4, memory: 8192, disk: 1}
expect:
  running:
    vm00: [h03]
    vm01: [h00]
    vm02: [h01]
    vm03: [h06]
    vm04: [h09]
    vm05: [h03]
    vm06: [h06]
    vm07: [h06]
    vm08: [h03]
    vm09: [h01]
    vm10: [h00]
    vm11: [h01]
    vm12: [h03]
    vm13: [h03]
    vm14: [h03]
    vm15: [h08]
    vm16: [h03]
    vm17: [h06]
    vm18: [h00]
    vm19: [h01]
    vm20: [h06]
    vm21: [h08]
    vm22: [h08]
    vm23: [h00]
    vm24: [h03]
    vm25: [h08]
    vm26: [h08]
    vm27: []
    vm28: [h08]
    vm29: []
    vm30: []
    vm31: []
    vm32: []
    vm33: [h02]
    vm34: []
    vm35: []
    vm36: [h08]
    vm37: [h04]
    vm38: []
    vm39: [h05]
    vm40: [h08]
    vm41: [h07]
    vm42: [h04]
