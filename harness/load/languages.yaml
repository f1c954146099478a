# The language presets. A suite's `languages` is laid over this, key by key. docs/languages.md describes the keys.
c:
  calls: c
  package_codes: [cgmp]
  extensions: [.c]
  headers: [.h]
  products: [.o, .obj, .a, .so, .dll, .dylib, .exe, .out, .gch, .pch, .d]
  libraries: [.o, .a, .so]
  litter: [CMakeFiles]
  tools: [cc]
  debian_packages: { cc: build-essential, gcc: build-essential, make: build-essential }
  mechanisms: [sanitizers]
  build: [cc, -O2, -Wall, -pthread, -o, main, "${sources}", -lm]
  run: [./main]
  imports: '#\s*include\s*"(.+)"'
  entry: '\bmain\s*\('
  last_words:
    '(\S+:\d+: .*Assertion .*) failed\.$': "an assertion failed: "
    '\*\*\* (?:stack smashing|buffer overflow) detected': it wrote past the end of an array
    '^((?:free|malloc|realloc|munmap_chunk)\(\): .+|double free.*|corrupted .+)':
      "it damaged its heap, by a bad free or a write out of bounds: "
cpp:
  calls: cpp
  package_codes: [cppgmp]
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  headers: [.h, .hpp, .hh, .hxx, .tpp]
  tools: [c++]
  debian_packages: { c++: build-essential, g++: build-essential }
  mechanisms: [sanitizers, precompiled_headers]
  build: [c++, -std=gnu++20, -O2, -Wall, -pthread, -o, main, "${sources}"]
  run: [./main]
  imports: '#\s*include\s*"(.+)"'
  entry: '\bmain\s*\('
  last_words:
    '^terminate called after throwing an instance of (.+(?:\n +what\(\):.*)?)': "an uncaught exception: "
python:
  calls: python
  package_codes: [python3, python3numpy]
  extensions: [.py, .py3]
  products: [.pyc]
  litter: [__pycache__, .pytest_cache, .mypy_cache, .ipynb_checkpoints, .venv, venv, site-packages]
  reserved: [abc, argparse, array, ast, bisect, calendar, code, collections, conftest, copy, csv, datetime, decimal,
             email, enum, fractions, functools, heapq, html, inspect, io, itertools, json, keyword, logging, math,
             numbers, numpy, operator, os, platform, pytest, queue, random, re, select, signal, sitecustomize,
             socket, statistics, string, struct, sys, time, token, types, typing, unittest, uuid, xml]
  tools: [python3]
  debian_packages: { python3: python3 }
  # -I keeps the program's own modules from standing in for Python's.
  # py_compile passes bytes that are not text if they are in a comment, which running a script does not.
  build:
    - python3
    - -IS
    - -X
    - "pycache_prefix=${tmp}"
    - -c
    - |
      import py_compile, sys, tokenize
      if py_compile.main():
          sys.exit(1)
      for path in sys.argv[1:]:
          try:
              tokenize.open(path).read()
          except (SyntaxError, UnicodeError) as error:
              sys.exit(path + ": error: " + str(error))
    - "${sources}"
  run: [python3, "${main}"]
  run_module: [python3, -m, "${main_class}"]
  imports: '(?:^|[;:])\s*(?:from|import)\s(.*)'
  index_file: __init__.py
  main_names: [__main__]
  entry: '^if\s+__name__\s*=='
  find_entry:
    - python3
    - -ISc
    - |
      import ast, os, sys
      trees = {path: ast.parse(open(path, "rb").read()) for path in sys.argv[1:]}
      def stem(path): return os.path.splitext(os.path.basename(path))[0]
      def is_test(path): return not {"test", "tests"}.isdisjoint(stem(path).split("_"))
      def imports(path):
          for node in ast.walk(trees[path]):
              if isinstance(node, ast.Import):
                  yield from (alias.name for alias in node.names)
              elif isinstance(node, ast.ImportFrom):
                  yield from ("." * node.level + (node.module or "") + "." + alias.name for alias in node.names)
      def acts(path):
          idle = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
          steps = [step for step in trees[path].body if not isinstance(step, idle)]
          return any(isinstance(node, ast.Call) for step in steps for node in ast.walk(step))
      imported = {part for path in trees if not is_test(path) for name in imports(path) for part in name.split(".")}
      paths = list(trees)
      for is_likelier in (acts, lambda path: stem(path) == "__main__", lambda path: stem(path).lower() == "main",
                          lambda path: stem(path) not in imported, lambda path: not is_test(path)):
          paths = list(filter(is_likelier, paths)) or paths
      for path in paths:
          top, slash, _ = path.partition("/")
          in_package = slash and any(name.split(".")[0] in ("", top) for name in imports(path))
          print(path + ("\t" + path[:-3].replace("/", ".") if in_package else ""))
    - "${sources}"
  env: { PYTHONHASHSEED: "0" }
  time_multiplier: 3
  crash: '^Traceback \(most recent call last\):$'
  traceback: { frame: '^[ |]+File "(.+)", line (\d+)', innermost: last }
  missing_module: '\A\S*python[\d.]*: No module named (\w+)\n\z'
  last_words:
    '^RecursionError': &overflow "a stack overflow: recursion that is too deep, or never ends"
    '^Traceback \(most recent call last\):\n(?:.*\n)*(?: .*\n)([\w.]+(?::.*)?)\n?\z': "an uncaught exception: "
java:
  calls: java
  extensions: [.java]
  products: [.class]
  libraries: [.class, .jar]
  tools: [javac, java]
  debian_packages: { javac: default-jdk-headless }
  mechanisms: [class_files]
  build: [javac, "-J-Xmx${heap_mib}m", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData,
          -encoding, UTF-8, -proc:none, -d, ., "${sources}"]
  run: [java, "-Xmx${heap_mib}m", "-Xss${stack_kib}k", -XX:+UseSerialGC, -XX:ActiveProcessorCount=1,
        -XX:+ExitOnOutOfMemoryError, -XX:-UsePerfData, "-Djava.io.tmpdir=${tmp}", "${main_class}"]
  declared_name: '(?:^\x{feff}?|;)\s*public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)'
  declared_package: '^\x{feff}?\s*package\s+([^\s;]+)\s*;'
  entry: '\bvoid\s+main\s*\('
  time_multiplier: 2
  crash: '^Exception in thread "'
  traceback: { frame: '^\tat [^\s/(]+\((.+):(\d+)\)$' }
  out_of_memory: { exit_code: 3, text: "Terminating due to java.lang.OutOfMemoryError" }
  last_words:
    'java\.lang\.StackOverflowError': *overflow
    '^Exception in thread "[^"]*" (.+)': "an uncaught exception: "
javascript:
  calls: javascript
  extensions: [.js, .mjs, .cjs]
  companions: [package.json]
  litter: [node_modules]
  tools: [node]
  debian_packages: { node: nodejs }
  build: 'for source in ${sources}; do node --check "$source" || exit; done'
  run: [node, "--max-old-space-size=${heap_mib}", --max-semi-space-size=4, "--stack-size=${stack_kib}",
        "${main}"]
  imports: '\b(?:require|from|import)[\s(]*["''](\..*)'
  index_file: index.js
  entry: 'require\.main\s*==='
  time_multiplier: 2
  crash: '^Node\.js v\d'
  traceback: { frame: '^ +at (?:.*?\(|async )?(?:file://)?(/.+):(\d+):\d+\)?(?: \{)?$' }
  out_of_memory: { signal: SIGABRT, text: "JavaScript heap out of memory" }
  last_words:
    'Maximum call stack size exceeded': *overflow
    '^(\w*Error\b.*)\n +at ': "an uncaught exception: "
rust:
  extensions: [.rs]
  products: [.rlib, .rmeta]
  libraries: [.rlib]
  tools: [rustc]
  debian_packages: { rustc: rustc }
  build: [rustc, --edition=2021, -O, --crate-name=main, -o, main, "${main}"]
  run: [./main]
  imports: '\bmod\s+(\w+)\s*;'
  index_file: mod.rs
  entry: '\bfn\s+main\s*\('
  last_words:
    'has overflowed its stack': *overflow
    '^thread ''[^'']*''(?: \(\d+\))? panicked at (.+:\n.+|.+)': "a panic at "
shell:
  package_codes: [bash]
  extensions: [.sh, .bash]
  repairs: [bom, crlf]
  tools: [bash]
  build: 'for source in ${sources}; do bash -n "$source" || exit; done'
  run: [bash, "${main}"]
  imports: '^[^#]*?([^\s/]+\.(?:ba)?sh\b.*)'

# These have no toolchain unless a suite gives them one. A file in any of them is somebody's work.
ada: { extensions: .adb }
assembly: { extensions: [.s, .asm] }
cobol: { extensions: .cob }
csharp: { extensions: .cs }
d: { extensions: .d }
dart: { extensions: .dart }
fortran: { extensions: .f90 }
fsharp: { extensions: .fs }
go: { extensions: .go }
haskell: { extensions: .hs }
julia: { extensions: .jl }
kotlin: { extensions: .kt }
lisp: { extensions: [.lisp, .cl] }
lua: { extensions: .lua }
nim: { extensions: .nim }
notebook: { extensions: .ipynb }
objectivec: { extensions: .m }
ocaml: { extensions: .ml }
pascal: { extensions: .pas }
perl: { extensions: .pm }
php: { extensions: .php }
prolog: { extensions: .pl }
python2: { extensions: .py2, shebang: '^#!.*python2' }
ruby: { extensions: .rb }
scala: { extensions: .scala }
swift: { extensions: .swift }
typescript: { extensions: .ts }
visualbasic: { extensions: .vb }
zig: { extensions: .zig }
