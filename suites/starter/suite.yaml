# yaml-language-server: $schema=suite.schema.json
#
#   usbox-harness suite.yaml                       runs the tests on solution/
#   usbox-harness grade suite.yaml DOWNLOAD.zip    runs them on each student's work
name: sum

# A model submission, which must get full marks.
reference: solution

programs:
  student:
    # The files wanted from each submission. The language, and so the build, follows from the
    # extension. `usbox-harness init --language NAME` writes this suite for another.
    submission: [sum.sh]

# Any key of a test may stand here.
defaults:
  program: student
  # Ten times what solution/ takes in each test, on whichever machine grades. `cpu: 2s` would be fixed.
  limits: { cpu: 10x, memory: 128MiB }

tests:
  - name: adds
    stdin: "1 2\n"
    # Line endings, and spaces at the ends of lines, do not count. `compare: exact` would change that.
    expect: { stdout: "3\n" }
    points: 2

  - name: rejects words
    stdin: "one two\n"
    expect:
      exit_code: nonzero
      stderr: { contains: numbers }
    points: 2

  # One test for each file, which is its stdin. The .ans file beside it is the expected output, and
  # --update-expected writes those from solution/.
  - name: cases
    cases: cases/*.in
    needs: [adds] # Skipped unless that passed.
    hidden: true # Students see the verdicts, but not the data.
    points: 6 # Shared equally.

  # In C, C++, Java, JavaScript and Python, a test can call a function and check its value. In Java, name the class too.
  # - name: add
  #   calls:
  #     - { call: "add(2, 3)", returns: "5" }
  #     - { call: "add(-1, 1)" } # Expected: whatever solution/ returns.

  # A program that asks questions can be tested on a terminal.
  # - name: asks
  #   dialogue:
  #     - { send: "1 2" } # Typed once it waits for input.
  #     - { expect: "3" }
  #     - { exits: 0 }
