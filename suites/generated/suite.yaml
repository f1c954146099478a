# Generated inputs find what three fixed tests miss. See docs/generated.md.
# Try: usbox-harness grade suite.yaml submissions
name: median
reference: solution

programs:
  student: { submission: [median.c] }
  gen: { source: gen.c }

defaults: { program: student, limits: { cpu: 1s } }

tests:
  - name: fixed
    cases: data/*.in
    points: 10

  - name: random
    generate: { program: gen, count: 200 }
    points: 0                             # An audit. With points, it is graded as any other test is.
