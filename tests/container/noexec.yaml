# The program is run from its working folder.
tests:
  - { name: noexec, files: [../bin/add], run: [./add], stdin: 1 2, expect: { stdout: "3" } }
