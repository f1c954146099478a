#include "harness/box/template/address_hashes.hpp"

#include "harness/box/template/python_api.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <span>
#include <stdexcept>
#include <vector>

#include <unistd.h>

namespace usbox::warm {
namespace {

using Hash = ssize_t(PyObject*);
using Builtin = PyObject*(PyObject* module, PyObject* argument);

// A slot of Python's can carry no state of its own.
struct Trap {
    Hash* hash_by_address = nullptr;
    Hash* hash_of_float = nullptr;
    Builtin* id = nullptr;
    PyObject* file_key = nullptr;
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

// `file` may be null, or no text.
bool is_a_librarys(PyObject* file) {
    const char* text = file != nullptr ? PyUnicode_AsUTF8(file) : nullptr;
    if (text == nullptr) {
        return false;
    }
    const std::string_view path(text);
    return path.starts_with('/') && !path.starts_with(trap().working_folder);
}

// The call driver lies among the program's files, and asks for addresses only to find cycles.
bool is_called_by_the_program() {
    PyObject* globals = PyEval_GetGlobals();
    PyObject* file = globals != nullptr ? PyDict_GetItem(globals, trap().file_key) : nullptr;
    if (file == nullptr || is_a_librarys(file)) {
        return false;
    }
    const char* path = PyUnicode_AsUTF8(file);
    return path == nullptr || !std::string_view(path).ends_with("/usbox_call.py");
}

bool is_of_a_library(PyObject* type) {
    if (std::ranges::count(trap().library_classes, type) > 0) {
        return true;
    }
    PyObject* file = file_of(type);
    const bool is_elsewhere = is_a_librarys(file);
    Py_DecRef(file);
    if (is_elsewhere) {
        trap().library_classes.push_back(type);
    }
    return is_elsewhere;
}

ssize_t hash_or_end_run(PyObject* object) {
    PyObject* type = PyObject_Type(object);
    if (!is_of_a_library(type)) {
        give_up_run();
    }
    Py_DecRef(type);
    return trap().hash_by_address(object);
}

ssize_t hash_plain_object(PyObject* object) {
    PyObject* type = PyObject_Type(object);
    // A built-in type that is made ready later inherits this slot.
    if (type == &PyBaseObject_Type && is_called_by_the_program()) {
        give_up_run();
    }
    Py_DecRef(type);
    return trap().hash_by_address(object);
}

ssize_t hash_float(PyObject* number) {
    if (std::isnan(PyFloat_AsDouble(number)) && is_called_by_the_program()) {
        give_up_run();
    }
    return trap().hash_of_float(number);
}

PyObject* take_address(PyObject* module, PyObject* object) {
    if (is_called_by_the_program()) {
        give_up_run();
    }
    return trap().id(module, object);
}

// For a structure of Python's that points to `original` within its first `size` words.
template <typename Function>
void replace(void* structure, std::size_t size, Function* original, Function* replacement) {
    const std::span words(static_cast<void**>(structure), structure != nullptr ? size : 0);
    const auto word = std::ranges::find(words, reinterpret_cast<void*>(original));
    if (original == nullptr || word == words.end()) {
        throw std::runtime_error("Python's objects are not as expected");
    }
    *word = reinterpret_cast<void*>(replacement);
}

Hash* hash_slot_of(PyObject& type) {
    return reinterpret_cast<Hash*>(PyType_GetSlot(&type, Py_tp_hash));
}

} // namespace

void give_up_run() {
    // In the template's PID namespace, the first reaches the rest of the run and nothing else.
    ::kill(-1, SIGKILL);
    ::kill(::getpid(), SIGKILL);
    ::_exit(1);
}

void trap_address_hashes(const std::string& working_folder) {
    if (::getpid() != 1) {
        throw std::runtime_error("it has no PID namespace of its own");
    }
    PyObject* id = PyDict_GetItemString(PyEval_GetBuiltins(), "id");
    void* const id_function = id != nullptr ? PyCFunction_GetFunction(id) : nullptr;
    if (id_function == nullptr) {
        throw std::runtime_error("id is not built in");
    }
    trap() = {.hash_by_address = hash_slot_of(PyBaseObject_Type),
              .hash_of_float = hash_slot_of(PyFloat_Type),
              .id = reinterpret_cast<Builtin*>(id_function),
              .file_key = PyUnicode_DecodeFSDefault("__file__"),
              .working_folder = working_folder + "/"};

    // A new class takes its slot from the function that `object.__hash__` wraps.
    constexpr std::size_t words_in_a_wrapper = 7;
    replace(PyObject_GetAttrString(&PyBaseObject_Type, "__hash__"), words_in_a_wrapper,
            trap().hash_by_address, hash_or_end_run);

    constexpr std::size_t words_in_a_type = 20;
    replace(&PyBaseObject_Type, words_in_a_type, trap().hash_by_address, hash_plain_object);
    replace(&PyFloat_Type, words_in_a_type, trap().hash_of_float, hash_float);

    // A built-in function points to its definition, which has a name and then the C function.
    constexpr std::size_t place_of_definition = 2;
    replace(reinterpret_cast<void**>(id)[place_of_definition], 2, trap().id, take_address);
}

} // namespace usbox::warm
