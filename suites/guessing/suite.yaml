# An interactive problem: the program must find a number from 1 to 100 in seven guesses.
name: guessing
reference: solution

programs:
  student: { submission: [guess.py] }
  referee: { source: referee.py }

tests:
  - name: finds
    program: student
    interactor: { program: referee, protocol: kattis }
    cases: "*.in"
