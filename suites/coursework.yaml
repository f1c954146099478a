# Each limit at work, and then ordinary input and output. Every test expects the verdict that it gets,
# so the suite passes. Run it with --logs to read how each program was ended.
vars: { bin: ../build }

defaults:
  limits: { wall: 10s, memory: 64MiB }

tests:
  - name: test_good
    binary: ${bin}/test_good
    expect: { stdout: done }

  - name: test_cpu                # It ignores SIGTERM, so the grace runs out and SIGKILL follows.
    binary: ${bin}/test_cpu
    limits: { cpu: 500ms }
    expect: { verdict: cpu_limit, signal: SIGKILL }

  - name: test_sleep              # It uses no CPU, so only the wall clock can end it.
    binary: ${bin}/test_sleep
    limits: { wall: 500ms, cpu: 500ms }
    expect: { verdict: wall_limit, signal: SIGTERM }

  - name: test_mem
    binary: ${bin}/test_mem
    expect: { verdict: memory_limit }

  - name: test_fork               # Its children leave the session and ignore SIGTERM. All are ended.
    binary: ${bin}/test_fork
    limits: { processes: 16 }
    expect: { verdict: process_limit }

  - name: race_demo
    binary: ${bin}/race_demo
    expect:
      stdout:
        regex: '^volatile: lost \d+ of 4000000 updates$'
        contains: "atomic: lost 0 of 4000000 updates"

  - name: add
    binary: ${bin}/add
    cases: coursework/*.in

  - name: rejects words
    binary: ${bin}/add
    stdin: "one two\n"
    expect: { exit_code: 1, stderr: { contains: expected two integers } }

  - name: wrong
    binary: ${bin}/add
    stdin: "2 2\n"
    expect: { stdout: "5\n", verdict: wrong_answer }

  - name: crashes
    binary: ${bin}/act
    args: [raise, 11]
    expect: { verdict: runtime_error, signal: SIGSEGV }

  - name: floods
    binary: ${bin}/act
    args: [stdout, 16]
    limits: { output: 1MiB }
    expect: { verdict: output_limit }

  - name: fills the disk
    binary: ${bin}/act
    args: [file, 16]
    limits: { disk: 1MiB }
    expect: { verdict: disk_limit }
