# A store that keeps its data between runs: steps, files, scripts, valgrind, and a client with its
# server. Try: --set submission=wrong
name: key-value-store
vars: { submission: solution }
reference: ${submission}

programs:
  store: { submission: [store.c] }

defaults:
  program: store

tests:
  - name: persists
    steps:
      - { args: [put, colour, red] }
      - { args: [get, colour], expect: { stdout: red } }
      - { args: [get, size], expect: { exit_code: 1 } }
    expect:
      files: { store.txt: "colour red\n" }
    points: 2

  - name: overwrites
    needs: [persists]
    steps:
      - { args: [put, colour, red] }
      - { args: [put, colour, blue] }
      - { args: [get, colour], expect: { stdout: blue } }
    points: 2

  - name: scripts                 # Each script is placed in the working folder, and named as an argument.
    cases: scripts/*.in
    args: [script, "${case}"]
    stdin: ""
    scoring: all
    points: 2

  - name: is clean under valgrind
    uses: [store]
    files: { script.txt: scripts/two-keys.in }
    run: valgrind -q --leak-check=full --error-exitcode=9 ./main script script.txt
    points: 2

  - name: serves a client
    uses: [store]
    network: loopback
    only_in: namespaces
    run: |
      ./main serve 7000 | (read -r ready && bash -c 'exec 3<>/dev/tcp/127.0.0.1/7000; printf "put a 1\nget a\nquit\n" >&3; cat <&3')
    expect: { stdout: "1" }
    points: 2
