#pragma once

#include "harness/box/protocol.hpp"
#include "harness/box/template/python_api.hpp"

#include <span>

namespace usbox::warm {

// The Python in this process. It is started once, and each fork of the process runs one command in it, by
// the steps that Python's own `main` takes.
class Interpreter {
public:
    // Takes the arguments that layout.hpp describes, and leaves Python ready to be forked. Throws if it
    // fails.
    explicit Interpreter(std::span<char*> arguments);

    // These two are for a fork. Throws, having run nothing of the program's, if the command must start cold.
    void adopt(const protocol::Start& start);
    [[noreturn]] void run();

private:
    [[nodiscard]] PyObject* own(const char* name) const { return PyDict_GetItemString(own_globals_, name); }
    void begin(const protocol::Start& start, std::span<const std::string> arguments,
               const std::string& folder);
    void adopt_script(const protocol::Start& start, std::span<const std::string> arguments);
    PyObject* evaluate();
    int report_exception();
    [[nodiscard]] bool is_alone() const;
    [[nodiscard]] bool has_finished_at_once() const;
    void give_up_if_a_collection_could_show() const;
    void withdraw();

    std::size_t option_count_ = 0; // With the interpreter's name.
    std::string working_folder_;
    PyObject* own_globals_ = nullptr; // Of warm_start.py.
    PyObject* main_globals_ = nullptr;
    Duration longest_brief_run_{};
    bool has_withdrawn_ = false;

    // What is to be run: code, a module, or else a stream.
    PyObject* code_ = nullptr;
    PyObject* module_ = nullptr;
    PyObject* module_runner_ = nullptr;
    std::FILE* stream_ = nullptr;
    std::string script_; // Its path. Empty unless the command names one.
};

} // namespace usbox::warm
