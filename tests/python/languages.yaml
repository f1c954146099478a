# Submissions for test_languages.py, by language. Each should print "hello". Where one does not, `verdict` is what it
# gets, and `says` is part of its message or hint. The suite asks for `wanted`.
go:
  tool: go
  wanted: "*.go"
  submissions:
    several files:
      files:
        hw.go: "package main\nimport \"fmt\"\nfunc main() { fmt.Println(greeting()) }\n"
        words.go: "package main\nfunc greeting() string { return \"hello\" }\n"
        words_test.go: "package main\nimport \"testing\"\nfunc TestIt(t *testing.T) {}\n"
    module:
      files:
        hw/go.mod: "module example.com/hw\r\n\r\ngo 1.99.1\r\n"
        hw/main.go: "package main\nimport \"example.com/hw/words\"\nfunc main() { words.Greet() }\n"
        hw/words/greet.go: "package words\nimport \"fmt\"\nfunc Greet() { fmt.Println(\"hello\") }\n"
    second main:
      files:
        main.go: "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"hello\") }\n"
        scratch.go: "package main\nfunc main() {}\n"
    deep and wasteful:
      files:
        main.go: |
          package main
          import "fmt"
          var kept, dropped []byte
          func deep(n int) int { if n == 0 { return 0 }; return 1 + deep(n - 1) }
          func filled(size int) []byte { b := make([]byte, size); for i := 0; i < size; i += 4096 { b[i] = 1 }; return b }
          func main() {
              deep(100000)
              kept = filled(140 << 20)
              for i := 0; i < 200; i++ { dropped = filled(1 << 20) }
              fmt.Println("hello")
          }
    crash:
      files: { main.go: "package main\nfunc main() {\nvar a []int\na[1] = 1 }\n" }
      verdict: runtime_error
      says: "a panic: runtime error: index out of range"
    hungry:
      files: { main.go: "package main\nvar a []byte\nfunc main() { a = make([]byte, 1 << 40) }\n" }
      verdict: memory_limit
    broken:
      files: { main.go: "package main\nfunc main() { missing() }\n" }
      verdict: build_error
      says: "undefined: missing"
csharp:
  tool: mcs
  wanted: "*.cs"
  submissions:
    several files:
      files:
        Hw/Program.cs: "\ufeffclass Program { static void Main() { System.Console.WriteLine(Words.Greeting); } }\r\n"
        Hw/Text.cs: "class Words { public static string Greeting => System.Numerics.BigInteger.One > 0 ? \"hello\" : \"\"; }"
        Hw/obj/Debug/net8.0/Hw.GlobalUsings.g.cs: "global using global::System;"
    deep and wasteful:
      files:
        Main.cs: |
          class Program {
              static int Deep(int n) { return n == 0 ? 0 : 1 + Deep(n - 1); }
              static void Main() {
                  Deep(300000);
                  for (int i = 0; i < 400; ++i) { new byte[1 << 20].Clone(); }
                  System.Console.WriteLine("hello");
              }
          }
    crash:
      files: { Main.cs: "class P { static void Main() {\nint.Parse(\"x\"); } }" }
      verdict: runtime_error
      says: "an uncaught exception: System.FormatException"
    endless recursion:
      files: { Main.cs: "class P { static int F(int n) { return 1 + F(n + 1); } static void Main() { F(0); } }" }
      verdict: runtime_error
      says: a stack overflow
    hungry:
      files: { Main.cs: "class P { static long[] a; static void Main() { a = new long[1 << 27]; } }" }
      verdict: memory_limit
    broken:
      files: { Main.cs: "class P { static void Main() { Missing(); } }" }
      verdict: build_error
      says: "Missing"
kotlin:
  tool: kotlinc
  wanted: "*.kt"
  submissions:
    several files:
      files:
        src/hw/app.kt: "package hw\nfun deep(n: Int): Int = if (n == 0) 0 else 1 + deep(n - 1)\nfun main() { deep(300000); println(greeting()) }"
        src/hw/words.kt: "package hw\nfun greeting() = listOf(\"hel\", \"lo\").joinToString(\"\")"
    crash:
      files: { Main.kt: "fun main() {\nlistOf(1)[2] }" }
      verdict: runtime_error
      says: "an uncaught exception: java.lang.IndexOutOfBoundsException"
    hungry:
      files: { Main.kt: "fun main() { println(LongArray(1 shl 27).size) }" }
      verdict: memory_limit
    broken:
      files: { Main.kt: "fun main() { missing() }" }
      verdict: build_error
      says: "missing"
haskell:
  tool: ghc
  wanted: "*.hs"
  submissions:
    several files:
      files:
        hw.hs: "import Text.Words\nimport qualified Data.Map as M\nmain = putStrLn (M.singleton 1 greeting M.! 1)\n"
        Text/Words.hs: "module Text.Words where\ngreeting = \"hello\"\n"
        dist-newstyle/build/Paths_hw.hs: "module Paths_hw where\n"
    named module:
      files: { Hw.hs: "module Hw where\nmain :: IO ()\nmain = putStrLn \"hello\"\n" }
    crash:
      files: { Main.hs: "main :: IO ()\nmain = print (head ([] :: [Int]))\n" }
      verdict: runtime_error
      says: "an uncaught exception: Prelude.head: empty list"
    hungry:
      files: { Main.hs: "main = let xs = [1 .. 100000000] :: [Integer] in print (length xs) >> print (last xs)\n" }
      verdict: memory_limit
    broken:
      files: { Main.hs: "main = missing\n" }
      verdict: build_error
      says: "missing"
ocaml:
  tool: ocamlopt
  wanted: "*.ml"
  submissions:
    several files:
      files:
        hw-1.ml: "let rec deep n = if n = 0 then 0 else 1 + deep (n - 1)\nlet () = ignore (deep 1000000); print_endline Words.greeting\n"
        words.ml: "let greeting = Str.first_chars Alphabet.text 5\n"
        words.mli: "val greeting : string\n"
        alphabet.ml: "let text = \"hello there\"\n"
        test.ml: "let () = print_endline \"tests passed\"\n"
        _build/default/words.ml: ""
    crash:
      files: { main.ml: "let () =\nignore (List.hd [])\n" }
      verdict: runtime_error
      says: "an uncaught exception: Failure"
    endless recursion:
      files: { main.ml: "let rec f n = 1 + f (n + 1)\nlet () = print_int (f 0)\n" }
      verdict: runtime_error
      says: a stack overflow
    hungry:
      files: { main.ml: "let () = print_int (Array.length (Array.make (1 lsl 40) 0))\n" }
      verdict: memory_limit
    broken:
      files: { main.ml: "let () = missing ()\n" }
      verdict: build_error
      says: "Unbound value missing"
r:
  tool: Rscript
  wanted: "*.R"
  submissions:
    several files:
      files:
        hw.R: "source(\"words.R\")\r\nif (median(1:3) == 2) cat(greeting)\r\n"
        words.R: "greeting <- \"hello\"\n"
        .Rhistory: "q()\n"
    lower case:
      files: { hw.r: "\ufeffcat(\"hello\")\n" }
    crash:
      files: { main.R: "log(\"a\")\n" }
      verdict: runtime_error
      says: non-numeric argument
    endless recursion:
      files: { main.R: "f <- function(n) 1 + f(n + 1)\nf(0)\n" }
      verdict: runtime_error
      says: a stack overflow
    hungry:
      files: { main.R: "a <- numeric(1e10)\n" }
      verdict: memory_limit
    broken:
      files: { main.R: "cat(1))\n" }
      verdict: build_error
      says: "main.R:1:7: unexpected ')'"
ruby:
  tool: ruby
  wanted: "*.rb"
  submissions:
    several files:
      files:
        hw.rb: "require 'set'\nrequire_relative 'lib/words'\ndef deep(n) = n.zero? ? 0 : 1 + deep(n - 1)\ndeep(50_000)\nputs GREETING\n"
        lib/words.rb: "GREETING = 'hello'\n"
    crash:
      files: { main.rb: "a = nil\na.size\n" }
      verdict: runtime_error
      says: "an uncaught exception: undefined method"
    endless recursion:
      files: { main.rb: "def f(n) = 1 + f(n + 1)\nf(0)\n" }
      verdict: runtime_error
      says: a stack overflow
    hungry:
      files: { main.rb: "'a' * (1 << 40)\n" }
      verdict: memory_limit
    broken:
      files: { main.rb: "puts(1))\n" }
      verdict: build_error
      says: "main.rb:1"
