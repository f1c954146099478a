# CMakeLists.txt sets `program` and `libraries`. The program succeeds if the word has that length.
vars: { word: abc, length: "3" }
defaults: { binary: "${program}", mounts: ["${libraries}"], limits: { wall: 60s } }
tests:
  - { name: runs, args: [ab, "2"] }
  - { name: measures, args: ["${word}", "${length}"] }
