# The language presets. A suite's `languages` is laid over this, key by key.
c:
  extensions: [.c]
  tools: [cc]
  build: [cc, -O2, -Wall, -pthread, -o, main, "${sources}", -lm]
  run: [./main]
cpp:
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  tools: [c++]
  build: [c++, -std=gnu++20, -O2, -Wall, -pthread, -o, main, "${sources}"]
  run: [./main]
python:
  extensions: [.py]
  tools: [python3]
  # -I keeps the program's own modules from standing in for Python's.
  build: [python3, -I, -S, -X, "pycache_prefix=${tmp}", -m, py_compile, "${sources}"]
  run: [python3, "${main}"]
  entry: '^if\s+__name__\s*=='
  crash: '^Traceback \(most recent call last\):$'
  missing_module: '\A\S*python[\d.]*: No module named (\w+)\n\z'
  env: { PYTHONHASHSEED: "0" }
  time_multiplier: 3
java:
  extensions: [.java]
  tools: [javac, java]
  build: [javac, "-J-Xmx${heap_mib}m", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData,
          -encoding, UTF-8, -proc:none, -d, ., "${sources}"]
  run: [java, "-Xmx${heap_mib}m", "-Xss${stack_kib}k", -XX:+UseSerialGC, -XX:ActiveProcessorCount=1,
        -XX:+ExitOnOutOfMemoryError, -XX:-UsePerfData, "-Djava.io.tmpdir=${tmp}", "${main_class}"]
  entry: '\bvoid\s+main\s*\('
  crash: '^Exception in thread "'
  out_of_memory: { exit_code: 3, text: "Terminating due to java.lang.OutOfMemoryError" }
  time_multiplier: 2
javascript:
  extensions: [.js, .mjs, .cjs]
  tools: [node]
  build: 'for source in ${sources}; do node --check "$source" || exit; done'
  run: [node, "--max-old-space-size=${heap_mib}", --max-semi-space-size=4, "--stack-size=${stack_kib}",
        "${main}"]
  entry: 'require\.main\s*==='
  crash: '^Node\.js v\d'
  out_of_memory: { signal: SIGABRT, text: "JavaScript heap out of memory" }
  time_multiplier: 2
rust:
  extensions: [.rs]
  tools: [rustc]
  build: [rustc, --edition=2021, -O, --crate-name=main, -o, main, "${main}"]
  run: [./main]
  entry: '\bfn\s+main\s*\('
shell:
  extensions: [.sh, .bash]
  tools: [bash]
  build: 'for source in ${sources}; do bash -n "$source" || exit; done'
  run: [bash, "${main}"]
