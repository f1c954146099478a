# A C++ header, judged by GoogleTest. Try: --set submission=wrong
name: cpp-googletest
vars: { submission: solution }
reference: ${submission}

programs:
  tests:
    submission: [fraction.hpp]
    files: [fraction_test.cpp]
    build: [c++, -std=c++17, -o, main, fraction_test.cpp, -lgtest_main, -lgtest, -pthread]

tests:
  - name: unit
    program: tests
    args: [--gtest_output=xml:report.xml]
    report:
      junit: report.xml
      cases: [Fraction.IsReduced, Fraction.KeepsItsSignOnTop, Fraction.Adds]
    points: 10                    # A third each.
