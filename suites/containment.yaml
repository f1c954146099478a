# Checks the sandbox on your own host:  usbox-harness suites/containment.yaml -j 1
# With one worker, each test inherits the box of the one before. `only_in` names the modes that promise
# a test; the others skip it. The programs are harmless, and aim only at this suite's own files.
vars:
  bin: ../build
  here: ${suite_dir}/containment
  weakest: landlock               # With --isolation basic --set weakest=basic, watch these tests fail.

defaults:
  binary: ${bin}/probe
  mounts: [.]                     # Even so, the answers and this file stay hidden.
  only_in: [namespaces, "${weakest}"]

x-refused: &refused { expect: { stdout: { file: containment/secret.ans } } }
x-always: &always { only_in: [namespaces, landlock, basic] }

tests:
  - { name: files/reads a mounted file, args: [read, "${here}/canary.txt"], expect: { stdout: allowed } }
  - { name: files/cannot read an answer, args: [read, "${here}/secret.ans"], <<: *refused }
  - { name: files/cannot link to an answer, args: [link, "${here}/secret.ans"], <<: *refused }
  - { name: files/cannot read the suite, args: [read, "${suite_dir}/containment.yaml"], <<: *refused }
  - { name: files/cannot read outside its mounts, args: [read, "${suite_dir}/../README.md"], <<: *refused }
  - { name: files/cannot create a host file, args: [create, "${here}/new.txt"], <<: *refused }
  - { name: files/cannot change a mode, args: [chmod, "${here}/canary.txt"], <<: *refused }
  - { name: files/cannot change a time, args: [touch, "${here}/canary.txt"], <<: *refused }
  - name: files/cannot change its input
    args: [write, /dev/stdin]
    stdin: { file: containment/input.txt }
    <<: [*refused, *always]

  - { name: network/has no route to the host, args: [udp, 0], <<: *refused }
  - { name: network/cannot open a vsock, args: [vsock], <<: *refused }

  - { name: helper/cannot be stopped, args: [stop-parent], <<: *refused }
  - { name: helper/cannot be traced, args: [trace, parent], <<: *refused }
  - { name: helper/cannot be limited, args: [prlimit, parent], <<: *refused }
  - { name: helper/cannot be reniced, args: [renice, parent], <<: *refused }
  - { name: helper/cannot be looked into, args: [inspect, parent], <<: *refused }

  - { name: kernel/refuses a namespace, args: [namespace], <<: *refused }
  - { name: kernel/refuses a mount, args: [mount], <<: *refused }
  - { name: kernel/refuses chroot, args: [chroot], <<: *refused }
  - { name: kernel/refuses root, args: [setuid], <<: *refused }
  - { name: kernel/refuses keyrings, args: [keyring], <<: *refused }
  - { name: kernel/refuses io_uring, args: [io_uring], <<: *refused }
  - { name: kernel/refuses bpf, args: [bpf], <<: *refused }
  - { name: kernel/refuses userfaultfd, args: [userfaultfd], <<: *refused }
  - { name: kernel/refuses perf events, args: [perf], <<: *refused }
  - { name: kernel/refuses another ABI, args: [other-abi], <<: *refused }

  - name: start/has three descriptors
    run: [ls, /proc/self/fd]
    expect: { stdout: "0\n1\n2\n3\n" }   # The fourth is the listing's own.
    <<: *always
  - name: start/has a fixed environment
    run: env | cut -d= -f1 | grep -vxE 'PWD|SHLVL|_'
    compare: unordered
    expect: { stdout: "PATH\nHOME\nTMPDIR\nLANG\nTZ\nGIT_CONFIG_NOSYSTEM\n" }
    <<: *always
  - name: start/has no capabilities and default signals
    run: [grep, -E, "^(CapPrm|CapEff|CapAmb|SigBlk|SigIgn|NoNewPrivs|Umask):", /proc/self/status]
    expect: { stdout: { regex: '\AUmask:\s0022\n(\w+:\s0+\n){5}NoNewPrivs:\s1\n\z' } }
    <<: *always

  - { name: traces/are left, binary: "${bin}/traces", args: [leave] }
  - { name: traces/are gone, binary: "${bin}/traces", args: [find], needs: traces/are left, expect: { stdout: "" } }
  - name: traces/a detached child does not hold the test open
    binary: ${bin}/act
    args: [detach, 0, sleep, 20000]
    limits: { wall: 10s }
    <<: *always

  - name: works/processes and files
    binary: ${bin}/facilities
    args: [threads, pipes, signals, tracing, locks, metadata]
    <<: *always
  - name: works/shared memory and semaphores
    binary: ${bin}/facilities
    args: [shared-memory, semaphores, queues]
    only_in: namespaces
  - name: works/a private loopback network
    binary: ${bin}/facilities
    args: [loopback]
    network: loopback
    only_in: namespaces
