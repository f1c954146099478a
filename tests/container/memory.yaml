# Within the suite's limit, and beyond the container's.
tests:
  - { name: memory, binary: ../bin/act, args: [heap, 300], limits: { memory: 512MiB, wall: 60s } }
