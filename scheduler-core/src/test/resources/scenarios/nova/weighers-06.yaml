# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -2.0, free/cpu: -1.0, free/disk: 0.5}
nodes:
- name: h05
  capacity: {cpu: 16, memory: 32256, disk: 960}
- name: h03
  capacity: {cpu: 8, memory: 32256, disk: 960}
- name: h06
  capacity: {cpu: 16, memory: 32256, disk: 960}
- name: h00
  capacity: {cpu: 8, memory: 32256, disk: 960}
- name: h04
  capacity: {cpu: 8, memory: 32256, disk: 960}
- name: h02
  capacity: {cpu: 8, memory: 32256, disk: 960}
- name: h01
  capacity: {cpu: 16, memory: 32256, disk: 960}
workloads:
- name: vm00
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm01
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm02
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm03
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm04
  demand: {cpu: 1, memory: 8192, disk: 160}
- name: vm05
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm06
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm07
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm08
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm09
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm10
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm11
  demand: {cpu: 8, memory: 16384, disk: 160}
- name: vm12
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm13
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm14
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm15
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm16
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm17
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm18
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm19
  demand: {cpu: 8, memory: 65536, disk: 160}
- name: vm20
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm21
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm22
  demand: {cpu: 2, memory: 16384, disk: 1}
- name: vm23
  demand: {cpu: 8, memory: 4096, disk: 160}
- name: vm24
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm25
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm26
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm27
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm28
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm29
  demand: {cpu: 16, memory: 32768, disk: 80}
- name: vm30
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm31
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm32
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm33
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm34
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm35
  demand: {cpu: 1, memory: 8192, disk: 160}
- name: vm36
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm37
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm38
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm39
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm40
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm41
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm42
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm43
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm44
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm45
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm46
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm47
  demand: {cpu: 8, memory: 65536, disk: 160}
- name: vm48
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm49
  demand: {cpu: 4, memory: 8192, disk: 20}
- name: vm50
  demand: {cpu: 1, memory: 8192, disk: 160}
expect:
  running:
    vm00: [h00]
    vm01: [h00]
    vm02: [h00]
    vm03: []
    vm04: [h00]
    vm05: []
    vm06: [h02]
    vm07: [h02]
    vm08: [h02]
    vm09: [h03]
    vm10: []
    vm11: [h04]
    vm12: [h02]
    vm13: []
    vm14: []
    vm15: [h02]
    vm16: []
    vm17: []
    vm18: [h03]
    vm19: []
    vm20: [h01]
    vm21: [h01]
    vm22: [h01]
    vm23: [h01]
    vm24: []
    vm25: []
    vm26: []
    vm27: [h05]
    vm28: [h01]
    vm29: []
    vm30: []
    vm31: [h05]
    vm32: [h05]
    vm33: [h05]
    vm34: []
    vm35: [h06]
    vm36: []
    vm37: []
    vm38: []
    vm39: [h05]
    vm40: []
    vm41: [h05]
    vm42: [h06]
    vm43: []
    vm44: []
    vm45: []
    vm46: []
    vm47: []
    vm48: []
    vm49: []
    vm50: []
