# One task, solved in each language that has a preset. The language follows from the files.
#
#   usbox-harness suite.yaml --set language=go    runs the tests on one solution
#   usbox-harness grade suite.yaml solutions      runs them on all, as a class
name: languages
vars: { language: python }
reference: solutions/${language}

programs:
  student: { submission: "*" }

defaults:
  program: student

tests:
  - name: adds
    stdin: "20 -3\n"
    expect: { stdout: "17\n" }

  - name: rejects words
    stdin: "one two\n"
    expect: { exit_code: 1, stderr: expected two numbers }
