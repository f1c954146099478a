# Two folders of tests, each laid out as other harnesses have them. `--set submission=wrong` fails one test of each.
name: test-folders
vars: { submission: solution }
reference: ${submission}

programs:
  student: { submission: [find-word.sh] }

tests:
  # N.run is a command. N.out, N.err and N.rc are what it must print and exit with.
  - name: commands
    cases: tests/*.run
    uses: [student]
    run: sh ${case}
    files: { tests/: "tests/*.in" }
    description: { file: "tests/${stem}.desc" }
    expect:
      stderr: { file: "tests/${stem}.err" }
      exit_code: { file: "tests/${stem}.rc" }

  # Each folder is a case, whose files are told apart by their names.
  - name: folders
    cases: folders/*/
    program: student
    args: [fox]
