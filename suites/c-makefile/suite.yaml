# A C module under the instructor's driver and Makefile, with leak checks. Try: --set submission=wrong
name: c-makefile
vars: { submission: solution }
reference: ${submission}

programs:
  plain: &program
    submission: [stack.c]
    files: [Makefile, driver.c, stack.h]
    build: make
    run: ./driver
  checked:
    <<: *program
    sanitize: [address, undefined]

tests:
  - name: compiles
    uses: [plain]
    points: 1

  - name: pops in reverse
    program: plain
    stdin: "+1 +2 +3 - - -\n"
    expect: { stdout: "3\n2\n1\n" }
    points: 3

  - name: refuses to pop when empty
    program: plain
    stdin: "-\n"
    expect: { stdout: empty }
    points: 2

  - name: frees its memory
    program: checked
    needs: [pops in reverse]
    stdin: "+1 +2 +3 -\n"
    expect: { stdout: "3" }
    points: 4
