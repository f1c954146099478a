# A Python assignment for a made-up class with one folder for each student. See docs/grading.md.
name: Words
reference: solution

programs:
  student: { submission: [words.py] }

defaults:
  limits: { cpu: 1s }

tests:
  - name: unit                    # The cases are those that the reference reports.
    uses: [student]
    files: [test_words.py]
    run: python3 -m pytest -q -p no:cacheprovider --junitxml=report.xml
    report: { junit: report.xml }
    points: 6

  - name: program
    program: student
    cases: data/*.in
    hidden: true
    points: 4
