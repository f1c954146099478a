# A C assignment for a made-up class, downloaded as Canvas names its files. See docs/grading.md.
name: Largest
reference: solution
due: 2027-01-15 23:59
late: { penalty: 20% }

programs:
  student: { submission: [main.c] }

defaults:
  program: student
  limits: { cpu: 500ms, memory: 64MiB }

tests:
  - name: sample
    stdin: "3\n1 9 4\n"
    expect: { stdout: "9" }
    points: 2

  - name: open
    cases: data/*.in
    needs: [sample]
    points: 4

  - name: secret
    cases: secret/*.in
    needs: [sample]
    hidden: true
    points: 4
