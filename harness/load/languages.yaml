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
  # Compiling passes bytes that are not text if they are in a comment, which running a script does not.
  build:
    - python3
    - -IS
    - -c
    - |
      # Any hash seed will do.
      import sys, tokenize
      for path in sys.argv[1:]:
          try:
              compile(open(path, "rb").read(), path, "exec")
          except Exception as error:
              import py_compile
              sys.exit(py_compile.PyCompileError(type(error), error, path).msg.rstrip())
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
    - -IS
    - -c
    - |
      # Any hash seed will do.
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
  # By default a short run compiles much of the JVM's own start-up, to no gain. Java 8 lacks the option that puts that off.
  run: [java, "-Xmx${heap_mib}m", "-Xss${stack_kib}k", -XX:+UseSerialGC, -XX:ActiveProcessorCount=1,
        -XX:+ExitOnOutOfMemoryError, -XX:-UsePerfData, -XX:+IgnoreUnrecognizedVMOptions, -XX:CompileThresholdScaling=4,
        "-Djava.io.tmpdir=${tmp}", "${main_class}"]
  declared_name: '(?:^\x{feff}?|;)\s*public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)'
  declared_package: '^\x{feff}?\s*package\s+([^\s;]+)\s*;'
  entry: '\bvoid\s+main\s*\('
  time_multiplier: 2
  service_threads: '^(VM (Thread|Periodic)|C[12] Compiler|Common-Cleaner|Monitor Deflati|Service Thread|Sweeper thread|Notification Th)'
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
go:
  extensions: [.go]
  companions: [go.mod, go.sum]
  linked: true
  tools: [go]
  debian_packages: { go: golang-go }
  # From 1.20 on, Go comes without a compiled standard library. Each build starts with links to this cache.
  prebuild:
    - sh
    - -ec
    - |
      usual='bufio|container/.*|encoding/(csv|json)|flag|io/ioutil|log|maps|math/(big|cmplx|rand.*)|regexp|slices'
      GOCACHE=$PWD go build $(go list std | grep -Ex "$usual")
      rm -f trim.txt
  # A go.mod names the version on its author's machine, which an older Go would refuse.
  build:
    - sh
    - -ec
    - |
      export GOCACHE=$TMPDIR/cache
      [ -z "$PREBUILT" ] || cp -rs --no-preserve=mode "$PREBUILT" "$GOCACHE"
      if [ -f go.mod ]; then
          sed -i '/^go /d; /^toolchain /d' go.mod
          go mod edit -go="$(go env GOVERSION | grep -Eo '[0-9]+\.[0-9]+' | head -n 1)"
          set -- .
          grep -qs 'package main' ./*.go || set -- $(go list -f '{{if eq .Name "main"}}{{.Dir}}{{end}}' ./...)
      fi
      exec go build -ldflags=-w -o main "$@"
    - build
    - "${sources}"
  run: [./main]
  env: { CGO_ENABLED: "0", GOPROXY: "off", GOTOOLCHAIN: local, GOMAXPROCS: "1", GOMEMLIMIT: "${heap_mib}MiB" }
  entry: '^func\s+main\s*\('
  crash: '^goroutine \d+ .*\[.+\]:$'
  traceback: { frame: '^\t(/.+\.go):(\d+)(?: .*)?$' }
  out_of_memory: { exit_code: 2, text: "fatal error: runtime: out of memory" }
  last_words:
    '^fatal error: stack overflow': *overflow
    '^fatal error: all goroutines are asleep': "a deadlock: every goroutine was waiting"
    '^panic: (.+)\n(?:.*\n)*goroutine ': "a panic: "
csharp:
  extensions: [.cs]
  products: [.exe, .dll]
  libraries: [.exe, .dll]
  litter: [.vs, net6.0, net7.0, net8.0, net9.0, net10.0]
  linked: true
  tools: [mcs, mono]
  debian_packages: { mcs: mono-mcs, mono: mono-mcs }
  # Its stdout has only the count of errors, which would be taken for the first.
  build:
    - sh
    - -c
    - exec mcs -optimize+ -debug -unsafe -langversion:latest -codepage:utf8 -r:System.Numerics -out:main.exe "$@" >/dev/null
    - build
    - "${sources}"
  run: [mono, --debug, main.exe]
  env: { MONO_GC_PARAMS: "max-heap-size=${heap_mib}m", MONO_DISABLE_SHARED_AREA: "1" }
  entry: '\bstatic\b[^;(){}=]*\bMain\s*\('
  time_multiplier: 2
  crash: '^Unhandled Exception:'
  traceback: { frame: '^ +at .+ in (/.+):(\d+) ?$' }
  out_of_memory: { exit_code: 1, text: OutOfMemoryException }
  last_words:
    'StackOverflowException|^Stack overflow': *overflow
    '^Unhandled Exception:\n(.+)': "an uncaught exception: "
kotlin:
  extensions: [.kt]
  products: [.class, .kotlin_module]
  libraries: [.class, .jar]
  litter: [.gradle, .kotlin]
  linked: true
  tools: [kotlinc, java]
  debian_packages: { kotlinc: kotlin, java: default-jdk-headless }
  mechanisms: [class_files]
  # The program takes the library of the compiler that built it, and so needs only a JVM to run.
  build:
    - sh
    - -ec
    - |
      kotlinc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:-PrintWarnings \
          -J-Djava.io.tmpdir="$TMPDIR" -J-Xmx"$0"m -jvm-target 1.8 -d . "$@"
      lib=$(dirname "$(readlink -f "$(command -v kotlinc)")")/../lib
      mkdir -p kotlin-lib
      cp "$lib"/kotlin-stdlib.jar "$lib"/kotlin-stdlib-jdk?.jar kotlin-lib
    - "${heap_mib}"
    - "${sources}"
  run: [java, "-Xmx${heap_mib}m", "-Xss${stack_kib}k", -XX:+UseSerialGC, -XX:ActiveProcessorCount=1,
        -XX:+ExitOnOutOfMemoryError, -XX:-UsePerfData, "-Djava.io.tmpdir=${tmp}", -cp, ".:kotlin-lib/*", "${main_class}"]
  entry: '\bfun\s+main\s*\('
  time_multiplier: 2
  crash: '^Exception in thread "'
  traceback: { frame: '^\tat [^\s/(]+\((.+):(\d+)\)$' }
  out_of_memory: { exit_code: 3, text: "Terminating due to java.lang.OutOfMemoryError" }
haskell:
  extensions: [.hs, .lhs]
  products: [.hi, .dyn_hi, .dyn_o]
  litter: [dist-newstyle, .stack-work]
  tools: [ghc]
  debian_packages: { ghc: ghc }
  # As with runghc, main may stand in a module of any name. A named module without one is only compiled.
  build:
    - sh
    - -ec
    - |
      module=$(sed -nE 's/^>? *module +([[:alnum:]_.]+).*/\1/p' "$0" | head -n 1)
      if [ -z "$module" ] || [ "$module" = Main ]; then
          set -- -o main
      elif grep -qE '^(> *)?main\b' "$0"; then
          set -- -o main -main-is "$module"
      fi
      exec ghc -O2 -v0 -rtsopts -isrc:app:lib -outputdir "$TMPDIR" -optl-s "$@" "$0"
    - "${main}"
  run: [./main, +RTS, "-M${heap_mib}m", --RTS]
  imports: '^>?\s*import\s(.+)'
  entry: '^(?:> *)?main\s*(?:::|=)'
  crash: '\Amain: '
  traceback: { frame: '(?:called at |^main: )(\S+\.l?hs):\(?(\d+)' }
  out_of_memory: { exit_code: 251, text: Heap exhausted }
  last_words:
    '^main: <<loop>>': a value that is defined in terms of itself
    '^main: (Prelude\..+|.+: Non-exhaustive .+|<stdin>: .+|divide by zero|.+\nCallStack)': "an uncaught exception: "
ocaml:
  extensions: [.ml]
  headers: [.mli]
  products: [.cmi, .cmo, .cmx, .cma, .cmxa]
  litter: [_build, _opam]
  tools: [ocamlopt, ocamldep]
  debian_packages: { ocamlopt: ocaml, ocamldep: ocaml }
  # Every module that is linked runs, so only those that the main one needs are: each after those that it uses.
  build:
    - bash
    - -ec
    - |
      declare -A seen
      visit() {
          [[ -v seen[$1] ]] && return
          seen[$1]=1
          local module used
          for module in $(ocamldep -modules "$1" $(find "$1"i 2>/dev/null) 2>/dev/null | sed 's/.*://'); do
              used=$(find . -iname "$module.ml" | sort | head -n 1)
              [[ -z $used ]] || visit "$used"
          done
          printf '%s\n' -I "$(dirname "$1")"
          [[ ! -f $1i ]] || printf '%s\n' "$1i"
          printf '%s\n' "$1"
      }
      visit "./$0" >"$TMPDIR/modules"
      ocamlopt -O3 -g -w -24 -I +str -I +unix str.cmxa unix.cmxa -args "$TMPDIR/modules" -o main
      find . '(' -name '*.cm[ix]' -o -name '*.o' ')' -delete
    - "${main}"
  run: [./main]
  env: { OCAMLRUNPARAM: b }
  entry: '^let\s*(?:\(\s*\)|_)\s*='
  crash: '^Fatal error: exception '
  traceback: { frame: '^(?:Raised|Re-raised|Called) .*file "(.+?)".*?, lines? (\d+)' }
  out_of_memory: { exit_code: 2, text: "Fatal error: exception Out" }
  last_words:
    '^Fatal error: exception Stack.overflow': *overflow
    '^Fatal error: exception (.+)': "an uncaught exception: "
r:
  extensions: [.R, .r]
  litter: [.Rproj.user, .Rhistory]
  tools: [Rscript]
  debian_packages: { Rscript: r-base-core }
  build: [Rscript, --vanilla, --default-packages=base, -e, "for (path in commandArgs(TRUE)) parse(path)", "${sources}"]
  run: [Rscript, --vanilla, "${main}"]
  env: { R_MAX_VSIZE: "${heap_mib}M", OMP_NUM_THREADS: "1" }
  imports: '^[^#]*\bsource\s*\((.+)'
  time_multiplier: 3
  crash: '^Execution halted$'
  out_of_memory: { exit_code: 1, text: "vector memory " }
  last_words:
    '^Error.*(?:C stack usage|evaluation nested too deeply|stack overflow)': *overflow
    '^Error(?: in |: )(.+(?:\n  .+)?)\n(?:.*\n)*Execution halted': "an error: "
ruby:
  extensions: [.rb]
  litter: [.bundle]
  tools: [ruby]
  debian_packages: { ruby: ruby }
  build:
    - ruby
    - --disable-gems
    - -e
    - |
      begin
        ARGV.each { |path| RubyVM::InstructionSequence.compile_file(path) }
      rescue SyntaxError => error
        abort error.message
      end
    - "${sources}"
  run: [ruby, "${main}"]
  env: { RUBY_THREAD_VM_STACK_SIZE: "${stack_kib}00" }
  imports: '^[^#]*\b(?:require_relative|require|load)\b(.+)'
  entry: '__FILE__\s*==|==\s*__FILE__'
  time_multiplier: 3
  crash: '^\S.*:\d+:in .+ \([A-Z][\w:]*\)$'
  traceback: { frame: '^(?:\tfrom )?(.+?):(\d+):in ' }
  out_of_memory: { exit_code: 1, text: (NoMemoryError) }
  last_words:
    '\(SystemStackError\)$': *overflow
    '^\S.*?:\d+:in .+?'': (.+ \([A-Z][\w:]*\))$': "an uncaught exception: "
notebook:
  extensions: [.ipynb]
  tools: [python3]
  debian_packages: { python3: python3 }
  # The code cells of NAME.ipynb become NAME.py, for tests to import, and NAME.ipynb.py, which is run.
  build:
    - python3
    - -ISc
    - |
      import ast, json, re, sys
      def code_cells(path):
          try:
              notebook = json.load(open(path, "rb"))
              language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
              cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
          except (ValueError, LookupError, TypeError, AttributeError) as error:
              sys.exit(f"{path}: error: it is not a notebook of format 4: {error}")
          if not str(language).lower().startswith("python"):
              sys.exit(f"{path}: error: its kernel is for {language}, not for Python")
          return cells
      def as_python(cell, place):
          if re.match(r"\s*%%(?!time|capture)", cell):
              return ""
          lines = cell.split("\n")
          # Only a line that Python refuses is IPython's: "% 2" may go on from the line before.
          while True:
              try:
                  ast.parse("\n".join(lines))
                  return "\n".join(lines)
              except (SyntaxError, ValueError) as error:
                  number = min(getattr(error, "lineno", None) or 1, len(lines))
                  magic = re.fullmatch(r"(\s*)(?:%time +(.+)|[%!?].*|[\w.]+\?+\s*|pip install .*)", lines[number - 1])
                  if not magic:
                      sys.exit(f"{place}, line {number}: error: {getattr(error, 'msg', error)}")
                  lines[number - 1] = magic[1] + (magic[2] or "pass")
      for path in sys.argv[1:]:
          cells = enumerate(code_cells(path), 1)
          script = "".join(f"# Code cell {n}\n{as_python(cell, f'{path}: code cell {n}')}\n" for n, cell in cells)
          if re.search(r"\bdisplay\(", script):
              script = "display = print\n" + script
          for name in (path + ".py", path[:-len("ipynb")] + "py"):
              with open(name, "w", encoding="utf-8") as file:
                  file.write(script)
    - "${sources}"
  run: [python3, "${main}.py"]
  env: { PYTHONHASHSEED: "0", MPLBACKEND: Agg }
  imports_from: [python]
  imports: '^\s*"\s*(?:from|import)\s(.*)'
  time_multiplier: 3
  crash: '^Traceback \(most recent call last\):$'

# These have no toolchain unless a suite gives them one. A file in any of them is somebody's work.
ada: { extensions: .adb }
assembly: { extensions: [.s, .asm] }
cobol: { extensions: .cob }
d: { extensions: .d }
dart: { extensions: .dart }
fortran: { extensions: .f90 }
fsharp: { extensions: .fs }
julia: { extensions: .jl }
lisp: { extensions: [.lisp, .cl] }
lua: { extensions: .lua }
nim: { extensions: .nim }
objectivec: { extensions: .m }
pascal: { extensions: .pas }
perl: { extensions: .pm }
php: { extensions: .php }
prolog: { extensions: .pl }
python2: { extensions: .py2, shebang: '^#!.*python2' }
scala: { extensions: .scala }
swift: { extensions: .swift }
typescript: { extensions: .ts }
visualbasic: { extensions: .vb }
zig: { extensions: .zig }
