#include "harness/box/template/interpreter.hpp"

#include "harness/box/template/address_hashes.hpp"
#include "harness/box/template/layout.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include <unistd.h>

namespace usbox {

extern const std::string_view warm_start_py;
extern const std::string_view usbox_call_py;

namespace warm {
namespace {

// A run is brief if it took no longer than this, or than its template took to start. A longer one gains
// little by skipping finalisation, and may have enough objects for that to flatter it.
constexpr Duration always_brief = std::chrono::milliseconds(20);
// Any cold start costs more than this.
constexpr Duration slight_cost = std::chrono::milliseconds(2);
// Python's exit code if it cannot flush its streams.
constexpr int failed_to_flush = 120;

PyObject* const none = &_Py_NoneStruct;

PyObject* must(PyObject* result) {
    if (result == nullptr) {
        throw std::runtime_error("Python raised an exception");
    }
    return result;
}

PyObject* bytes_of(std::string_view text) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it
    return must(PyBytes_FromStringAndSize(text.data(), std::ssize(text)));
}

PyObject* text_of(const std::string& text) {
    return must(PyUnicode_DecodeFSDefault(text.c_str()));
}

PyObject* list_of(std::span<const std::string> words) {
    PyObject* list = must(PyList_New(0));
    for (const std::string& word : words) {
        PyList_Append(list, text_of(word));
    }
    return list;
}

// The exception that is being raised, which is set aside while this lives.
struct Raised {
    Raised() { PyErr_Fetch(&type, &value, &traceback); }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { PyErr_Restore(type, value, traceback); }

    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
};

// Calls it with no arguments. Empty if it raises.
std::optional<bool> truth_of(PyObject* function) {
    PyObject* answer = PyObject_CallObject(function, nullptr);
    const int truth = answer != nullptr ? PyObject_IsTrue(answer) : -1;
    Py_DecRef(answer);
    PyErr_Clear();
    if (truth < 0) {
        return std::nullopt;
    }
    return truth == 1;
}

// What Python does after a script, before it prints any exception.
void flush_streams() {
    const Raised raised;
    for (const char* name : {"stderr", "stdout"}) {
        if (PyObject* stream = PySys_GetObject(name)) {
            Py_DecRef(PyObject_CallMethod(stream, "flush", nullptr));
            PyErr_Clear();
        }
    }
}

// Of the SystemExit that is being raised. Empty unless it has a small number or nothing for its code.
std::optional<int> plain_exit_code(PyObject* integer_type) {
    Raised raised;
    PyErr_NormalizeException(&raised.type, &raised.value, &raised.traceback);
    PyObject* code = PyObject_GetAttrString(raised.value, "code");
    std::optional<int> number;
    if (code == none) {
        number = 0;
    } else if (code != nullptr && PyObject_IsInstance(code, integer_type) == 1) {
        number = static_cast<int>(PyLong_AsLong(code));
    }
    if (PyErr_Occurred() != nullptr) {
        number.reset();
    }
    Py_DecRef(code);
    PyErr_Clear();
    return number;
}

} // namespace

Interpreter::Interpreter(std::span<char*> arguments) : working_folder_(std::filesystem::current_path()) {
    const std::vector<std::string> words(arguments.begin(), arguments.end());
    option_count_ = static_cast<std::size_t>(std::ranges::find(words, "-c") - words.begin());

    static PyConfig config;
    PyConfig_InitPythonConfig(&config);
    if (PyStatus_Exception(PyConfig_SetBytesArgv(&config, std::ssize(arguments), arguments.data())) != 0 ||
        PyStatus_Exception(Py_InitializeFromConfig(&config)) != 0) {
        throw std::runtime_error("Python did not start");
    }
    own_globals_ = must(PyDict_New());
    PyObject* code = Py_CompileStringExFlags(std::string(warm_start_py).c_str(), "<warm start>",
                                             Py_file_input, nullptr, 2);
    must(PyEval_EvalCode(must(code), own_globals_, own_globals_));
    main_globals_ = must(own("main_globals"));
    must(PyObject_CallFunction(own("preload"), "NN", list_of(std::span(words).subspan(option_count_ + 2)),
                               bytes_of(usbox_call_py)));
    trap_address_hashes(working_folder_);
    longest_brief_run_ = std::max(always_brief, os::thread_cpu());
    // Once is enough, since the template never runs Python again.
    PyOS_BeforeFork();
}

void Interpreter::adopt(const protocol::Start& start) {
    PyOS_AfterFork_Child();
    const std::span<const std::string> rest = std::span(start.arguments).subspan(option_count_);
    const bool is_module = rest.front() == "-m";
    if (!is_module && rest.front() != "-c") {
        adopt_script(start, rest);
        return;
    }
    // The program sees the option, but not its value.
    std::vector<std::string> arguments{rest.front()};
    arguments.insert(arguments.end(), rest.begin() + 2, rest.end());
    begin(start, arguments, working_folder_);
    if (is_module) {
        module_ = text_of(rest[1]);
        module_runner_ = must(PyObject_CallObject(own("module_runner"), nullptr));
    } else {
        code_ = must(PyObject_CallFunction(own("compile_command"), "N", text_of(rest[1])));
    }
}

void Interpreter::begin(const protocol::Start& start, std::span<const std::string> arguments,
                        const std::string& folder) {
    std::vector<std::string> variables;
    for (const std::string& variable : start.environment) {
        if (variable.starts_with(layout::own_variable_prefix)) {
            variables.push_back(variable);
        }
    }
    PyObject* may_go_on = PyObject_CallFunction(own("begin"), "NNNN", list_of(start.arguments),
                                                list_of(arguments), list_of(variables), text_of(folder));
    if (PyObject_IsTrue(must(may_go_on)) != 1) {
        throw std::runtime_error("a fresh interpreter would have loaded other files");
    }
}

void Interpreter::adopt_script(const protocol::Start& start, std::span<const std::string> arguments) {
    const std::string& name = arguments.front();
    script_ = name.starts_with('/') ? name : working_folder_ + "/" + name;
    if (!std::filesystem::is_regular_file(script_)) {
        throw std::runtime_error("the script is no file");
    }
    const os::Contents text = os::Contents::of(script_);
    if (text.bytes().find('\0') != std::string_view::npos) {
        throw std::runtime_error("the script may be an archive, or compiled");
    }
    begin(start, arguments, std::filesystem::canonical(script_).parent_path());
    PyObject* code =
        PyObject_CallFunction(own("begin_script"), "NN", text_of(script_), bytes_of(text.bytes()));
    if (must(code) != none) {
        code_ = code;
        return;
    }
    stream_ = std::fopen(script_.c_str(), "rbe");
    if (stream_ == nullptr) {
        os::throw_errno("cannot open the script");
    }
}

void Interpreter::run() {
    const bool has_raised = evaluate() == nullptr;
    const bool was_interrupted = has_raised && PyErr_Occurred() == PyExc_KeyboardInterrupt;
    const bool has_exited = has_raised && PyErr_ExceptionMatches(PyExc_SystemExit) != 0;
    int exit_code = has_raised ? report_exception() : 0;
    if (!script_.empty() && !has_exited) {
        for (const char* name : {"__file__", "__cached__"}) {
            PyDict_DelItemString(main_globals_, name);
            PyErr_Clear();
        }
    }
    if (!has_finished_at_once()) {
        withdraw();
        if (Py_FinalizeEx() < 0) {
            exit_code = failed_to_flush;
        }
    }
    if (was_interrupted) {
        std::ignore = std::signal(SIGINT, SIG_DFL);
        ::kill(::getpid(), SIGINT);
    }
    std::exit(exit_code); // NOLINT(concurrency-mt-unsafe): it is how `main` returns
}

// Null if an exception is being raised.
PyObject* Interpreter::evaluate() {
    if (module_ != nullptr) {
        return PyObject_CallFunction(module_runner_, "Oi", module_, 1);
    }
    PyObject* result = nullptr;
    if (code_ != nullptr) {
        result = PyEval_EvalCode(code_, main_globals_, main_globals_);
    } else {
        result = PyRun_FileExFlags(stream_, script_.c_str(), Py_file_input, main_globals_, main_globals_, 1,
                                   nullptr);
    }
    if (!script_.empty()) {
        flush_streams();
    }
    return result;
}

// Returns the exit code.
int Interpreter::report_exception() {
    if (PyErr_ExceptionMatches(PyExc_SystemExit) != 0) {
        if (const std::optional<int> code = plain_exit_code(own("integer_type"))) {
            PyErr_Clear();
            return *code;
        }
    }
    // Python may finalise itself and exit from here: for a SystemExit, or if the program's hook raises one.
    if (PyErr_ExceptionMatches(PyExc_SystemExit) != 0 || PySys_GetObject("excepthook") != own("usual_hook")) {
        withdraw();
    }
    PyErr_Print();
    return 1;
}

// With no tracer, profiler or other thread. This is asked from here, since a tracer would see a function of
// ours.
bool Interpreter::is_alone() const {
    PyObject* signs = own("signs_of_company");
    for (ssize_t index = 0; index < PyTuple_Size(signs); ++index) {
        if (truth_of(PyTuple_GetItem(signs, index)) != false) {
            return false;
        }
    }
    return true;
}

// Finalisation costs a brief run more than all the rest, since it writes to every page of the template's.
bool Interpreter::has_finished_at_once() const {
    if (has_withdrawn_ || os::thread_cpu() > longest_brief_run_) {
        return false;
    }
    if (!is_alone() || truth_of(own("has_no_exit_function_of_its_own")) != true) {
        return false;
    }
    // Exit functions may reach the program's code, such as a handler of its log. Finalisation repeats neither
    // step.
    for (const char* step : {"stop_main_thread", "run_exit_functions"}) {
        Py_DecRef(PyObject_CallObject(own(step), nullptr));
        PyErr_Clear();
    }
    return is_alone() && truth_of(own("finish_at_once")) == true;
}

void Interpreter::give_up_if_a_collection_could_show() const {
    // A tracer would see a function of ours.
    for (const char* name : {"get_tracer", "get_profiler"}) {
        if (PyObject_CallObject(own(name), nullptr) != none) {
            PyErr_Clear();
            return;
        }
    }
    if (truth_of(own("could_a_collection_show")) != false) {
        give_up_run();
    }
}

// Finalisation must find all as a cold start leaves it: no object frozen, and none kept alive by
// warm_start.py.
void Interpreter::withdraw() {
    if (std::exchange(has_withdrawn_, true)) {
        return;
    }
    const Raised raised;
    // A cold start has no such check. So a stop that it may have brought on becomes an abort, which the
    // harness decides cold.
    struct sigaction on_stop{};
    on_stop.sa_handler = [](int) { std::abort(); };
    struct sigaction programs_own{};
    ::sigaction(SIGTERM, &on_stop, &programs_own);
    const Duration before = os::thread_cpu();
    give_up_if_a_collection_could_show();
    if (os::thread_cpu() - before < slight_cost) {
        ::sigaction(SIGTERM, &programs_own, nullptr);
    }
    PyObject_CallObject(own("unfreeze"), nullptr);
    PyDict_Clear(own_globals_);
}

} // namespace warm
} // namespace usbox
