# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -1.0, free/cpu: -1.0, free/disk: -1.0}
nodes:
- name: h07
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h06
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h11
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h04
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h09
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h05
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h03
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h01
  capacity: {cpu: 64, memory: 261632, disk: 480}
- name: h10
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h08
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h02
  capacity: {cpu: 24, memory: 97792, disk: 1862}
- name: h00
  capacity: {cpu: 64, memory: 261632, disk: 480}
workloads:
- name: vm00
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm01
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm02
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm03
  demand: {cpu: 16, memory: 32768, disk: 160}
- name: vm04
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm05
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm06
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm07
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm08
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm09
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm10
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm11
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm12
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm13
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm14
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm15
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm16
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm17
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm18
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm19
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm20
  demand: {cpu: 1, memory: 8192, disk: 160}
- name: vm21
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm22
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm23
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm24
  demand: {cpu: 8, memory: 65536, disk: 160}
- name: vm25
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm26
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm27
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm28
  demand: {cpu: 4, memory: 32768, disk: 1}
- name: vm29
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm30
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm31
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm32
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm33
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm34
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm35
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm36
  demand: {cpu: 2, memory: 1024, disk: 160}
- name: vm37
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm38
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm39
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm40
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm41
  demand: {cpu: 1, memory: 8192, disk: 20}
expect:
  running:
    vm00: [h02]
    vm01: [h02]
    vm02: [h02]
    vm03: [h04]
    vm04: [h00]
    vm05: [h04]
    vm06: [h02]
    vm07: [h02]
    vm08: [h00]
    vm09: [h00]
    vm10: [h01]
    vm11: [h00]
    vm12: [h00]
    vm13: [h01]
    vm14: [h01]
    vm15: [h00]
    vm16: [h00]
    vm17: [h01]
    vm18: [h00]
    vm19: [h00]
    vm20: [h01]
    vm21: [h01]
    vm22: [h06]
    vm23: [h01]
    vm24: [h08]
    vm25: [h00]
    vm26: [h06]
    vm27: [h06]
    vm28: [h10]
    vm29: [h01]
    vm30: [h06]
    vm31: [h10]
    vm32: [h08]
    vm33: [h01]
    vm34: [h10]
    vm35: [h03]
    vm36: [h10]
    vm37: [h01]
    vm38: [h03]
    vm39: [h06]
    vm40: [h03]
    vm41: [h03]
