# A container gets landlock isolation. What works in namespaces must work here, or be held.
defaults: { limits: { wall: 60s } }
tests:
  - name: multiprocessing
    run: [python3, -c, "import multiprocessing as m; print(m.Pool(2).map(abs, [-9])[0])"]
    expect: { stdout: "9" }
  - name: tmpfile
    run: [python3, -c, "import ctypes; assert ctypes.CDLL(None).tmpfile()"]
  - name: a file in tmp
    run: echo 9 >/tmp/own && cat /tmp/own
    expect: { stdout: "9" }
  - name: getuser
    run: [python3, -c, "import getpass; print(getpass.getuser())"]
    expect: { stdout: box }
  - name: git init
    run: git init -q .
  - name: a wrong program that uses tmp
    run: echo 8 >/tmp/own && cat /tmp/own
    expect: { stdout: "9", verdict: wrong_answer }
