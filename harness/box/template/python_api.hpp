#pragma once

// The part of CPython's C interface that a template calls. It is declared here so that one build serves every
// version of Python, and needs none. The dynamic linker refuses an interpreter that lacks any of it.

#include <array>
#include <cstddef>
#include <cstdio>

#include <sys/types.h>

// NOLINTBEGIN(readability-identifier-naming, *-reserved-identifier, cert-dcl*)
extern "C" {

struct PyObject;

// Its layout differs between versions, so only Python looks inside. It takes under 500 bytes.
struct PyConfig {
    alignas(std::max_align_t) std::array<char, 4096> room;
};

struct PyStatus {
    int type;
    const char* function;
    const char* message;
    int exit_code;
};

inline constexpr int Py_file_input = 257;
inline constexpr int Py_tp_hash = 59;

extern PyObject _Py_NoneStruct;
extern PyObject PyBaseObject_Type;
extern PyObject PyFloat_Type;
extern PyObject* PyExc_KeyboardInterrupt;
extern PyObject* PyExc_SystemExit;

void PyConfig_InitPythonConfig(PyConfig* config);
PyStatus PyConfig_SetBytesArgv(PyConfig* config, ssize_t count, char* const* arguments);
PyStatus Py_InitializeFromConfig(const PyConfig* config);
int PyStatus_Exception(PyStatus status);
int Py_FinalizeEx();
void PyOS_BeforeFork();
void PyOS_AfterFork_Child();

PyObject* Py_CompileStringExFlags(const char* text, const char* file, int start, void* flags, int optimize);
PyObject* PyEval_GetBuiltins();
PyObject* PyEval_GetGlobals();
PyObject* PyEval_EvalCode(PyObject* code, PyObject* globals, PyObject* locals);
PyObject* PyRun_FileExFlags(std::FILE* stream, const char* file, int start, PyObject* globals,
                            PyObject* locals, int closes, void* flags);

PyObject* PyErr_Occurred();
int PyErr_ExceptionMatches(PyObject* type);
void PyErr_Fetch(PyObject** type, PyObject** value, PyObject** traceback);
void PyErr_NormalizeException(PyObject** type, PyObject** value, PyObject** traceback);
void PyErr_Restore(PyObject* type, PyObject* value, PyObject* traceback);
void PyErr_Clear();
void PyErr_Print();

void* PyObject_Malloc(std::size_t size);
void Py_DecRef(PyObject* object);
PyObject* PyObject_CallFunction(PyObject* function, const char* format, ...);
PyObject* PyObject_CallMethod(PyObject* object, const char* name, const char* format, ...);
PyObject* PyObject_CallObject(PyObject* function, PyObject* arguments);
PyObject* PyObject_GetAttrString(PyObject* object, const char* name);
PyObject* PyObject_Type(PyObject* object);
void* PyType_GetSlot(PyObject* type, int slot);
PyObject* PyImport_GetModule(PyObject* name);
const char* PyUnicode_AsUTF8(PyObject* text);
int PyObject_IsTrue(PyObject* object);
int PyObject_IsInstance(PyObject* object, PyObject* type);
PyObject* PyBytes_FromStringAndSize(const char* bytes, ssize_t size);
PyObject* PyUnicode_DecodeFSDefault(const char* text);
double PyFloat_AsDouble(PyObject* number);
void* PyCFunction_GetFunction(PyObject* function);
long PyLong_AsLong(PyObject* number);
PyObject* PyDict_New();
PyObject* PyDict_GetItem(PyObject* dictionary, PyObject* key);
PyObject* PyDict_GetItemString(PyObject* dictionary, const char* key);
int PyDict_DelItemString(PyObject* dictionary, const char* key);
void PyDict_Clear(PyObject* dictionary);
PyObject* PyList_New(ssize_t size);
int PyList_Append(PyObject* list, PyObject* item);
PyObject* PyTuple_GetItem(PyObject* tuple, ssize_t index);
ssize_t PyTuple_Size(PyObject* tuple);
PyObject* PySys_GetObject(const char* name);
}
// NOLINTEND(readability-identifier-naming, *-reserved-identifier, cert-dcl*)
