# A program that asks until the input is valid, tested on a terminal. Try: --set submission=wrong
name: dialogue
vars: { submission: solution }
reference: ${submission}

programs:
  student: { submission: [stairs.py] }

defaults:
  program: student

tests:
  - name: asks again
    description: Refuses a height that is not from 1 to 8
    dialogue:
      - { expect: "Height:" }
      - { send: "-1" }
      - { waits: true }
      - { send: many }
      - { waits: true }
      - { send: "2" }
      - { expect: "#\n##" }
      - { exits: 0 }
    points: 6

  - name: transcript
    terminal: true
    stdin: "3\n"
    expect: { stdout: "Height: 3\n#\n##\n###\n" }
    points: 4
