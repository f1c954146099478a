# A Python module, judged by pytest and as a program. Try: --set submission=wrong
name: python-pytest
vars: { submission: solution }
reference: ${submission}

programs:
  student: { submission: [stats.py] }

tests:
  - name: unit
    uses: [student]
    files: [test_stats.py]
    run: python3 -m pytest -q -p no:cacheprovider --junitxml=report.xml
    report:
      junit: report.xml
      cases: [test_mean_basic, test_median_basic, test_median_of_even_count, test_empty_input_is_refused]
    points: { "*basic*": 1, "*": 2 }

  - name: command line            # Here the module cannot reach the expectation, as it could pytest's.
    program: student
    stdin: "1 2 3 10\n"
    compare: { tolerance: 1e-9 }
    expect: { stdout: "mean 4 median 2.5" }
    points: 4
