#include "tests/e2e/warm_programs.hpp"

#include <vector>

namespace usbox::testing {

std::span<const WarmProgram> programs_about_starting() {
    static const std::vector<WarmProgram> programs{
        {"arguments", "import sys\nprint(sys.argv, getattr(sys, 'orig_argv', 0), sys.executable, sys.flags)",
         "args: [a, 'é b', '', -c]"},
        {"path", "import sys\nprint(sys.path, sorted(sys.path_importer_cache), len(sys.meta_path))"},
        {"main",
         "print([(name, type(value)) for name, value in globals().items()], __file__, __loader__.path)"},
        {"modules", "import sys\nprint(list(sys.modules), dir(sys), dir(__builtins__))"},
        {"frames",
         "import sys\nprint(sys._getframe().f_back, sys._getframe().f_code.co_filename, sys.exc_info())"},
        {"depth", R"(
def down(n):
    try:
        return down(n + 1)
    except RecursionError:
        return n
print(down(0)))"},
        {"environment", R"(
import os
print(sorted(os.environ.items()), os.getcwd(), os.listdir('/tmp'), flush=True)
os.system('env | sort'))",
         "env: {PYTHONHASHSEED: '0', USBOX_NOTE: 'é=1'}"},
        {"hashes", "print(hash('a'), {'one', 'two', 'three', 'four'}, {(None, n) for n in range(9)})"},
        {"own_hash", "class A:\n    def __hash__(self): return 3\nprint(hash(A()), len({A, int}))"},
        {.name = "address_hash",
         .source = "class A(Exception): pass\nprint({A(n) for n in range(30)})",
         .is_decided_cold = true},
        {.name = "own_address", .source = "print(id(print) > 0)", .is_decided_cold = true},
        {.name = "plain_objects", .source = "print(len({object(), object()}))", .is_decided_cold = true},
        {.name = "nans", .source = "print(len({float('nan'), float('nan')}))", .is_decided_cold = true},
        {"librarys_addresses", "import copy\nprint(copy.deepcopy([[1.5]]), {2.5, 0.5}, hash(1e300))"},
        {"streams", R"(
import sys
for s in sys.stdin, sys.stdout, sys.stderr:
    print(s, s.errors, s.line_buffering, s.write_through, s.isatty(), s.seekable(), type(s.buffer))
print(input(), sys.stdin.buffer.tell(), sys.stdin.read(), open('/dev/stdin').read()))",
         R"(stdin: "é\nsecond\n")"},
        {"buffering", "import os\nprint('buffered')\nos.write(1, b'direct ')"},
        {"descriptors",
         "import os\nprint(sorted(os.listdir('/proc/self/fd')), [os.get_inheritable(n) for n in range(3)])"},
        {"signals",
         "import signal\nprint([signal.getsignal(n) for n in range(1, 32)], signal.set_wakeup_fd(-1))"},
        {"status", R"(
import os
keys = 'Name', 'Umask', 'Groups', 'Threads', 'SigPnd', 'ShdPnd', 'SigBlk', 'SigIgn', 'SigCgt', 'Cap', 'NoNewPrivs', 'Seccomp', 'THP'
print([line for line in open('/proc/self/status') if line.startswith(keys)])
print(len({*os.getresuid()}), len({*os.getresgid()}), os.getuid() == 0, os.getppid(), os.getsid(0) == os.getpid())
print(os.stat('/proc/self/mem').st_uid == os.getuid(), open('/proc/self/personality').read(), os.uname().nodename)
print([name for name in os.listdir('/proc') if name.isdigit()] == [str(os.getpid())], sorted(os.listdir('/'))))"},
        {"limits", "print(open('/proc/self/limits').read())", "limits: {cpu: 7s, disk: 3MiB, processes: 9}"},
        {"own_children", "import os\nprint(os.times().children_user)\nos.wait()"},
        {"forks", R"(
import os, sys
if os.fork() == 0:
    print('child')
    sys.exit(3)
print(os.wait()[1]))"},
        {"pool", R"(
import multiprocessing
if __name__ == '__main__':
    with multiprocessing.get_context('fork').Pool(2) as pool:
        print(pool.map(abs, [-1, -2])))"},
        {"no_network", "import socket\nprint(socket.if_nameindex())"},
        {"encoding", "# coding: latin-1\nprint(ascii('é'))"},
        {"syntax", "print(1)\nprint(2"},
        {"warning",
         "import warnings\nwarnings.warn('w', DeprecationWarning)\nwarnings.warn('far', stacklevel=2)"},
    };
    return programs;
}

std::span<const WarmProgram> programs_about_ending() {
    static const std::vector<WarmProgram> programs{
        {"traceback", "print('out')\ndef f():\n    1 / 0\nf()"},
        {"exit_number", "print('out')\nraise SystemExit(259)"},
        {"exit_nothing", "exit()"},
        {"exit_true", "exit(True)"},
        {"exit_huge", "exit(1 << 70)"},
        {"exit_text",
         "def f(): pass\nf.file = open(1, 'w', closefd=False)\nf.file.write('kept')\nexit('why')"},
        {"hook", "import sys\nsys.excepthook = lambda *a: (print(a[0]), sys.exit(9))\n1 / 0"},
        {"at_exit", "import atexit\natexit.register(lambda: print('bye', '__file__' in globals()))"},
        {"at_exit_after_exit", "import atexit\natexit.register(print, 'bye')\nexit(2)"},
        {"unclosed", "def f(): pass\nfile = open('/dev/stdout', 'w')\nfile.write('never closed')"},
        {"unclosed_in_a_module",
         "import os\nos.file = open('/dev/stdout', 'w')\nos.file.write('never closed')"},
        {"destructor", R"(
class Noisy:
    def __init__(self, name): self.name = name
    def __del__(self): print('freed', self.name)
first, _second, ring = Noisy(1), Noisy(2), Noisy(3)
ring.next = ring)"},
        {.name = "destructor_in_garbage",
         .source = "class A:\n    def __del__(self): print('freed')\na = A()\na.ring = a\ndel a",
         .is_decided_cold = true},
        {.name = "destructor_collected",
         .source =
             "class A:\n    def __del__(self): pass\nfor _ in range(9999):\n    a = A()\n    a.ring = a",
         .is_decided_cold = true},
        {.name = "destructor_all_collected",
         .source = "class A:\n    def __del__(self): print('freed')\na = A()\na.ring = a\ndel a\n"
                   "held = [[] for _ in range(2000)]",
         .is_decided_cold = true},
        {.name = "file_in_garbage",
         .source = "ring = [open('f', 'w')]\nring.append(ring)\ndel ring",
         .is_decided_cold = true},
        {.name = "generator_in_garbage",
         .source = "def g(): yield\nring = [g()]\nring.append(ring)\ndel ring",
         .is_decided_cold = true},
        {"plain_garbage", "file = open('f', 'w')\nring = []\nring.append(ring)\ndel ring"},
        {"destructor_after_exit", R"(
class Noisy:
    def __init__(self, name): self.name = name
    def __del__(self): print('freed', self.name, first)
def main():
    local = Noisy(0)
    raise SystemExit
first, _second = 1, Noisy(2)
third = Noisy(3)
main())"},
        {"destructor_after_error",
         "import gc\ngc.disable()\nclass A:\n    def __del__(self): print('freed')\ndef f(a): 1 / 0\nf(A())"},
        {.name = "frozen_file",
         .source =
             "import gc\ngc.freeze()\ndef f(): pass\nfile = open(1, 'w', closefd=False)\nfile.write('lost')",
         .is_decided_cold = true},
        {.name = "collectors_callback",
         .source = "import gc\ngc.callbacks.append(lambda phase, _: print(phase))",
         .is_decided_cold = true},
        {"late_warning", R"(
import os, sys, warnings
warnings.simplefilter('error')
sys.unraisablehook = lambda raised, say=print: say(raised.exc_type)
entries = os.scandir('.'))"},
        {"late_warning_by_other_filters", R"(
import os, sys, warnings
warnings.catch_warnings().__enter__()
warnings.simplefilter('error')
sys.unraisablehook = lambda raised, say=print: say(raised.exc_type)
entries = os.scandir('.'))"},
        {"generator",
         "def g():\n    try:\n        yield\n    finally:\n        print('closed')\nit = g()\nnext(it)"},
        {"weak", "import _weakref, sys\nclass A: pass\na = A()\nsys.w = _weakref.ref(a, lambda _, say=print: "
                 "say('gone'))"},
        {"weak_builtin", "import _weakref, sys\nclass A: pass\na = A()\nsys.w = _weakref.ref(a, abs)"},
        {"spent", R"(
import io
with open('f', 'w') as file:
    file.write('closed')
text, squares = io.StringIO('held'), (n * n for n in range(3))
print(sum(squares)))"},
        {"replaced_close", "import io\ntext = io.StringIO()\ntext.close = lambda say=print: say('closed')"},
        {"unclosed_wrapper", "import io, sys\nout = io.TextIOWrapper(sys.stdout.buffer)\nout.write('late')"},
        {"thread", "import threading\nthreading.Timer(0.01, print, ['late']).start()"},
        {"executor",
         "from concurrent.futures import *\npool = ThreadPoolExecutor()\npool.submit(print, 'work')"},
        {"replaced_stdout",
         "import sys\nprint('old')\nsys.stdout = open(1, 'w', closefd=False)\nprint('new')"},
        {"closed_stdout", "import sys\nprint('out')\nsys.stdout.close()"},
        {"lost_stdout", "import os\nprint('out')\nos.close(1)"},
        {"tracer", "import sys\nsys.settrace(lambda frame, *_: print(frame.f_code.co_name))"},
        {"no_builtins", "import builtins\nbuiltins.map = builtins.any = builtins.set = print"},
        {"hard_exit", "import os\nprint('lost')\nos._exit(4)"},
        {.name = "interrupt", .source = "raise KeyboardInterrupt", .is_decided_cold = true},
        {.name = "abort", .source = "import os\nos.abort()", .is_decided_cold = true},
        {.name = "no_script", .source = "", .keys = "run: [python3, missing.py]", .is_decided_cold = true},
    };
    return programs;
}

} // namespace usbox::testing
