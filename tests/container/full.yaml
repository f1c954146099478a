# Within the suite's limit, and more than the temporary folder holds.
tests:
  - { name: full, binary: ../bin/act, args: [file, 8], limits: { disk: 64MiB } }
