# Beyond the suite's own limit.
tests:
  - { name: hungry, binary: ../bin/act, args: [heap, 100], limits: { memory: 16MiB, wall: 60s } }
