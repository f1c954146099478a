# Functions and a class, tested by calling them. Try: --set submission=wrong
name: calls
vars: { submission: solution }
reference: ${submission}

programs:
  student: { submission: [lists.py] }

defaults: { program: student, limits: { cpu: 1s } }

tests:
  - name: search
    calls:
      - { call: "search(42, [1, 5, 10])", returns: "3" }
      - { call: "search(5, [1, 5])", returns: "1" }
      - { call: "search(7, [])" }                         # Whatever the reference does.
    points: 6

  - name: stack
    calls:
      - { name: pop, setup: "s = Stack(); s.push(1); s.push(2)", call: "s.pop()", returns: "2", prints: "" }
      - { name: empty, call: "Stack().pop()", raises: IndexError }
    hidden: true
    points: 4
