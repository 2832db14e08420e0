# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: 1.0, free/cpu: -2.0, free/disk: 0.5}
nodes:
- name: h03
  capacity: {cpu: 32, memory: 130560, disk: 240}
- name: h01
  capacity: {cpu: 16, memory: 130560, disk: 960}
- name: h02
  capacity: {cpu: 32, memory: 130560, disk: 240}
- name: h00
  capacity: {cpu: 16, memory: 130560, disk: 960}
- name: h04
  capacity: {cpu: 32, memory: 130560, disk: 240}
workloads:
- name: vm00
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm01
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm02
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm03
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm04
  demand: {cpu: 8, memory: 32768, disk: 160}
- name: vm05
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm06
  demand: {cpu: 16, memory: 65536, disk: 1}
- name: vm07
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm08
  demand: {cpu: 8, memory: 32768, disk: 1}
- name: vm09
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm10
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm11
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm12
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm13
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm14
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm15
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm16
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm17
  demand: {cpu: 1, memory: 512, disk: 80}
- name: vm18
  demand: {cpu: 8, memory: 16384, disk: 1}
- name: vm19
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm20
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm21
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm22
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm23
  demand: {cpu: 1, memory: 4096, disk: 160}
- name: vm24
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm25
  demand: {cpu: 1, memory: 512, disk: 160}
- name: vm26
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm27
  demand: {cpu: 16, memory: 8192, disk: 1}
- name: vm28
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm29
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm30
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm31
  demand: {cpu: 8, memory: 32768, disk: 80}
- name: vm32
  demand: {cpu: 8, memory: 4096, disk: 20}
- name: vm33
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm34
  demand: {cpu: 16, memory: 65536, disk: 160}
- name: vm35
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm36
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm37
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm38
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm39
  demand: {cpu: 2, memory: 16384, disk: 160}
- name: vm40
  demand: {cpu: 16, memory: 131072, disk: 160}
- name: vm41
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm42
  demand: {cpu: 16, memory: 131072, disk: 80}
- name: vm43
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm44
  demand: {cpu: 16, memory: 8192, disk: 160}
- name: vm45
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm46
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm47
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm48
  demand: {cpu: 8, memory: 65536, disk: 1}
- name: vm49
  demand: {cpu: 1, memory: 4096, disk: 1}
- name: vm50
  demand: {cpu: 4, memory: 2048, disk: 80}
- name: vm51
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm52
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm53
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm54
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm55
  demand: {cpu: 4, memory: 32768, disk: 80}
- name: vm56
  demand: {cpu: 2, memory: 1024, disk: 20}
- name: vm57
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm58
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm59
  demand: {cpu: 16, memory: 131072, disk: 1}
- name: vm60
  demand: {cpu: 2, memory: 16384, disk: 20}
- name: vm61
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm62
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm63
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm64
  demand: {cpu: 4, memory: 16384, disk: 1}
- name: vm65
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm66
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm67
  demand: {cpu: 4, memory: 32768, disk: 80}
expect:
  running:
    vm00: [h00]
    vm01: [h01]
    vm02: [h00]
    vm03: [h00]
    vm04: [h00]
    vm05: [h02]
    vm06: [h03]
    vm07: [h00]
    vm08: [h03]
    vm09: [h03]
    vm10: [h04]
    vm11: [h03]
    vm12: [h03]
    vm13: [h04]
    vm14: [h04]
    vm15: [h04]
    vm16: [h02]
    vm17: [h02]
    vm18: [h04]
    vm19: []
    vm20: [h04]
    vm21: []
    vm22: []
    vm23: []
    vm24: []
    vm25: []
    vm26: []
    vm27: []
    vm28: []
    vm29: [h03]
    vm30: []
    vm31: []
    vm32: []
    vm33: []
    vm34: []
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
    vm56: []
    vm57: []
    vm58: []
    vm59: []
    vm60: []
    vm61: []
    vm62: []
    vm63: []
    vm64: []
    vm65: []
    vm66: []
    vm67: []
