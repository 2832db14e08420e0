# Each node below is the one that Nova 26.2.2's own weighers rank first; ties follow Berth's rules.
policy:
  weighers: {free/memory: -1.0, free/cpu: -1.0, free/disk: -2.0}
nodes:
- name: h05
  capacity: {cpu: 64, memory: 523776, disk: 960}
- name: h03
  capacity: {cpu: 64, memory: 523776, disk: 960}
- name: h02
  capacity: {cpu: 8, memory: 65024, disk: 1862}
- name: h04
  capacity: {cpu: 32, memory: 65024, disk: 960}
- name: h00
  capacity: {cpu: 8, memory: 65024, disk: 1862}
- name: h01
  capacity: {cpu: 64, memory: 523776, disk: 960}
workloads:
- name: vm00
  demand: {cpu: 1, memory: 2048, disk: 1}
- name: vm01
  demand: {cpu: 1, memory: 8192, disk: 1}
- name: vm02
  demand: {cpu: 1, memory: 512, disk: 1}
- name: vm03
  demand: {cpu: 1, memory: 4096, disk: 80}
- name: vm04
  demand: {cpu: 1, memory: 512, disk: 20}
- name: vm05
  demand: {cpu: 8, memory: 16384, disk: 80}
- name: vm06
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm07
  demand: {cpu: 2, memory: 4096, disk: 160}
- name: vm08
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm09
  demand: {cpu: 1, memory: 4096, disk: 80}
- name: vm10
  demand: {cpu: 8, memory: 4096, disk: 1}
- name: vm11
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm12
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm13
  demand: {cpu: 2, memory: 8192, disk: 1}
- name: vm14
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm15
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm16
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm17
  demand: {cpu: 4, memory: 2048, disk: 1}
- name: vm18
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm19
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm20
  demand: {cpu: 2, memory: 1024, disk: 1}
- name: vm21
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm22
  demand: {cpu: 4, memory: 32768, disk: 20}
- name: vm23
  demand: {cpu: 1, memory: 4096, disk: 20}
- name: vm24
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm25
  demand: {cpu: 8, memory: 65536, disk: 160}
- name: vm26
  demand: {cpu: 1, memory: 8192, disk: 20}
- name: vm27
  demand: {cpu: 8, memory: 32768, disk: 20}
- name: vm28
  demand: {cpu: 16, memory: 8192, disk: 20}
- name: vm29
  demand: {cpu: 1, memory: 8192, disk: 80}
- name: vm30
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm31
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm32
  demand: {cpu: 4, memory: 16384, disk: 80}
- name: vm33
  demand: {cpu: 8, memory: 65536, disk: 1}
- name: vm34
  demand: {cpu: 4, memory: 8192, disk: 80}
- name: vm35
  demand: {cpu: 2, memory: 8192, disk: 20}
- name: vm36
  demand: {cpu: 16, memory: 32768, disk: 20}
- name: vm37
  demand: {cpu: 8, memory: 16384, disk: 20}
- name: vm38
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm39
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm40
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm41
  demand: {cpu: 4, memory: 2048, disk: 160}
- name: vm42
  demand: {cpu: 2, memory: 8192, disk: 160}
- name: vm43
  demand: {cpu: 1, memory: 2048, disk: 80}
- name: vm44
  demand: {cpu: 1, memory: 2048, disk: 160}
- name: vm45
  demand: {cpu: 16, memory: 8192, disk: 1}
- name: vm46
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm47
  demand: {cpu: 16, memory: 65536, disk: 80}
- name: vm48
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm49
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm50
  demand: {cpu: 16, memory: 32768, disk: 1}
- name: vm51
  demand: {cpu: 2, memory: 8192, disk: 80}
- name: vm52
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm53
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm54
  demand: {cpu: 4, memory: 2048, disk: 20}
- name: vm55
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm56
  demand: {cpu: 4, memory: 16384, disk: 20}
- name: vm57
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm58
  demand: {cpu: 4, memory: 32768, disk: 160}
- name: vm59
  demand: {cpu: 16, memory: 131072, disk: 20}
- name: vm60
  demand: {cpu: 16, memory: 65536, disk: 20}
- name: vm61
  demand: {cpu: 8, memory: 4096, disk: 80}
- name: vm62
  demand: {cpu: 2, memory: 4096, disk: 20}
- name: vm63
  demand: {cpu: 2, memory: 4096, disk: 1}
- name: vm64
  demand: {cpu: 2, memory: 16384, disk: 80}
- name: vm65
  demand: {cpu: 2, memory: 1024, disk: 80}
- name: vm66
  demand: {cpu: 1, memory: 2048, disk: 20}
- name: vm67
  demand: {cpu: 1, memory: 8192, disk: 20}
expect:
  running:
    vm00: [h04]
    vm01: [h04]
    vm02: [h04]
    vm03: [h04]
    vm04: [h04]
    vm05: [h04]
    vm06: [h04]
    vm07: [h04]
    vm08: [h04]
    vm09: [h04]
    vm10: [h04]
    vm11: [h01]
    vm12: [h00]
    vm13: [h00]
    vm14: [h00]
    vm15: [h00]
    vm16: [h04]
    vm17: [h02]
    vm18: [h01]
    vm19: [h00]
    vm20: [h02]
    vm21: [h02]
    vm22: [h01]
    vm23: [h02]
    vm24: [h01]
    vm25: [h01]
    vm26: [h01]
    vm27: [h01]
    vm28: [h03]
    vm29: [h01]
    vm30: [h03]
    vm31: [h01]
    vm32: [h01]
    vm33: [h03]
    vm34: [h01]
    vm35: [h01]
    vm36: [h03]
    vm37: [h03]
    vm38: [h05]
    vm39: [h05]
    vm40: [h05]
    vm41: [h05]
    vm42: [h05]
    vm43: [h05]
    vm44: [h05]
    vm45: [h05]
    vm46: []
    vm47: []
    vm48: [h05]
    vm49: []
    vm50: [h05]
    vm51: []
    vm52: []
    vm53: [h05]
    vm54: [h05]
    vm55: []
    vm56: []
    vm57: [h05]
    vm58: []
    vm59: []
    vm60: []
    vm61: []
    vm62: []
    vm63: [h05]
    vm64: []
    vm65: []
    vm66: []
    vm67: []
