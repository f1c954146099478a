# A style check with partial credit, a forbidden function, and students' own tests. See docs/marking.md.
# Try: --set submission=wrong
name: checks
vars: { submission: solution }
reference: ${submission}

programs:
  student: { submission: [sorting.py] }
  their_tests: { submission: [test_sorting.py] }
  style: { source: style.py }

tests:
  - name: sorts
    program: student
    calls:
      - { call: "insertion_sort([3, 1, 2])", returns: "[1, 2, 3]" }
      - { call: "insertion_sort([])", returns: "[]" }
    points: 4

  - name: style                   # The checker reads the source, and gives a share of the points.
    uses: [student]
    run: cat sorting.py
    compare: { checker: style, protocol: kattis }
    points: 3

  - name: no built-in sort        # It prints what it finds, and the student reads that.
    uses: [student]
    files: [forbidden.py]
    run: python3 -I forbidden.py sorting.py sorted sort
    hint: The task is to write the sort yourself.
    penalty: 2

  # These two give the students' tests a sort of ours. They are hidden, since those tests could print it.
  - name: your tests accept a right sort
    uses: [their_tests]
    files: [try_tests.py]
    run: python3 try_tests.py
    stdin: { file: sorts/right.py }
    expect: { stdout: accepted }
    hint: One of your tests fails on a sort that is right.
    hidden: true
    points: 0

  - name: your tests catch a bug
    uses: [their_tests]
    files: [try_tests.py]
    run: python3 try_tests.py
    cases: sorts/buggy/*.py
    expect: { stdout: rejected }
    hint: Your tests all pass on a sort with a bug. Try unusual lists.
    needs: [your tests accept a right sort]   # Or a test that always fails would catch them all.
    hidden: true
    points: 3
