# A Python assignment with hand marks, for a made-up class whose work was downloaded from Moodle.
# docs/marking.md walks through it.
name: Sums
reference: solution
due: 2027-01-15 23:59
late: { penalty: 10%, per: day }

programs:
  student: { submission: [add.py] }

defaults:
  program: student

tests:
  - { name: small, stdin: "1 + 2\n", expect: { stdout: "3" }, points: 6 }
  - { name: long, stdin: "1 + 2 + 3 + 4\n", expect: { stdout: "10" }, points: 6 }
  - { name: no spaces, stdin: "20+22\n", expect: { stdout: "42" }, extra: true, points: 2 }
  - { name: no eval, uses: [student], run: "! grep -Hnw eval add.py", penalty: 3 }
  - { name: design, manual: true, points: 8, description: "Clear names, and no needless steps" }
