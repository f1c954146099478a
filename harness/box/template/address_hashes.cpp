#include "harness/box/template/address_hashes.hpp"

#include "harness/box/template/python_api.hpp"

#include <algorithm>
#include <csignal>
#include <span>
#include <stdexcept>
#include <vector>

#include <unistd.h>

namespace usbox::warm {
namespace {

using Hash = ssize_t(PyObject*);

// A slot of Python's can carry no state of its own.
struct Trap {
    Hash* hash_by_address = nullptr;
    std::string working_folder;
    std::vector<PyObject*> library_classes; // That have been looked at already.
};

Trap& trap() {
    // Never destroyed, since Python may hash until the very end.
    static Trap& instance = *new Trap;
    return instance;
}

// Null if its module has none, or is not to be found.
PyObject* file_of(PyObject* type) {
    PyObject* name = PyObject_GetAttrString(type, "__module__");
    PyObject* module = name != nullptr ? PyImport_GetModule(name) : nullptr;
    PyObject* file = module != nullptr ? PyObject_GetAttrString(module, "__file__") : nullptr;
    Py_DecRef(module);
    Py_DecRef(name);
    return file;
}

bool is_of_a_library(PyObject* type) {
    if (std::ranges::count(trap().library_classes, type) > 0) {
        return true;
    }
    PyObject* file = file_of(type);
    const char* path = file != nullptr ? PyUnicode_AsUTF8(file) : nullptr;
    const bool is_elsewhere =
        path != nullptr && path[0] == '/' && !std::string_view(path).starts_with(trap().working_folder);
    Py_DecRef(file);
    if (is_elsewhere) {
        trap().library_classes.push_back(type);
    }
    return is_elsewhere;
}

ssize_t hash_or_end_run(PyObject* object) {
    PyObject* type = PyObject_Type(object);
    if (!is_of_a_library(type)) {
        // In the template's PID namespace, the first reaches the rest of the run and nothing else.
        ::kill(-1, SIGKILL);
        ::kill(::getpid(), SIGKILL);
    }
    Py_DecRef(type);
    return trap().hash_by_address(object);
}

} // namespace

// A new class takes its slot from the function that `object.__hash__` wraps.
void trap_address_hashes(const std::string& working_folder) {
    if (::getpid() != 1) {
        throw std::runtime_error("it has no PID namespace of its own");
    }
    void* const original = PyType_GetSlot(&PyBaseObject_Type, Py_tp_hash);
    PyObject* wrapper = PyObject_GetAttrString(&PyBaseObject_Type, "__hash__");
    constexpr std::size_t words_in_a_wrapper = 7;
    const std::span words(reinterpret_cast<void**>(wrapper), wrapper != nullptr ? words_in_a_wrapper : 0);
    const auto wrapped = std::ranges::find(words, original);
    if (original == nullptr || wrapped == words.end()) {
        throw std::runtime_error("object.__hash__ is not as expected");
    }
    trap() = {.hash_by_address = reinterpret_cast<Hash*>(original), .working_folder = working_folder + "/"};
    *wrapped = reinterpret_cast<void*>(hash_or_end_run);
}

} // namespace usbox::warm
