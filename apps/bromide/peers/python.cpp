// The peers whose fastest builds exist only as Python packages. An interpreter runs in this process, and
// python_peers.py wraps the benchmark's own buffers in NumPy arrays, so a call costs about a microsecond more
// than it would from C++.

#include <Python.h>
#include <dlfcn.h>

#include <memory>
#include <stdexcept>

#include "peer.h"

namespace {

using namespace bromide;
using namespace bromide::bench;

using Object = std::shared_ptr<PyObject>;

/// Owns the result of a call to Python. After an exception, prints its traceback and throws.
Object checked(PyObject* result) {
    if (result == nullptr) {
        PyErr_Print();
        throw std::runtime_error("Python raised the exception above");
    }
    return {result, Py_DecRef};
}

void start_python() {
    // Python's extension modules look for the interpreter's functions among the global symbols.
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&Py_InitializeFromConfig), &library);
    dlopen(library.dli_fname, RTLD_NOW | RTLD_GLOBAL);

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.install_signal_handlers = 0;
    // Python finds a virtual environment's packages from the path of its program.
    PyConfig_SetBytesString(&config, &config.program_name, BROMIDE_PEER_PYTHON);
    const PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status) != 0) {
        throw std::runtime_error(std::string("cannot start " BROMIDE_PEER_PYTHON ": ") + status.err_msg);
    }
}

/// The script's `peers_for`. It is never released, and the interpreter lasts as long as the process.
PyObject* load_script() {
    start_python();
    const Object runpy = checked(PyImport_ImportModule("runpy"));
    const Object names = checked(PyObject_CallMethod(runpy.get(), "run_path", "s", BROMIDE_PEER_SCRIPT));
    return PyMapping_GetItemString(names.get(), "peers_for");
}

Object described(const PeerImage& image) {
    return checked(Py_BuildValue("(Niiins)", PyLong_FromVoidPtr(image.pixels), image.width, image.height,
                                 image.channels, static_cast<Py_ssize_t>(image.stride_bytes),
                                 detail::facts_of(image.type).name));
}

std::function<void()> method(PyObject* peer, const char* name) {
    const Object function = checked(PyObject_GetAttrString(peer, name));
    return [function] { checked(PyObject_CallNoArgs(function.get())); };
}

}  // namespace

void bromide_add_peers(const PeerTask& task, std::vector<Peer>& peers) {
    if (task.backend != Backend::host || task.inputs.empty()) {
        return;
    }
    static PyObject* const peers_for = load_script();
    const Object inputs = checked(PyList_New(0));
    for (const PeerImage& input : task.inputs) {
        PyList_Append(inputs.get(), described(input).get());
    }
    const Object found = checked(PyObject_CallFunction(peers_for, "siOO", task.op.c_str(), task.threads,
                                                       inputs.get(), described(task.output).get()));
    for (Py_ssize_t i = 0; i < PyList_Size(found.get()); ++i) {
        PyObject* peer = PyList_GetItem(found.get(), i);
        const Object name = checked(PyObject_GetAttrString(peer, "name"));
        peers.push_back({PyUnicode_AsUTF8(name.get()), method(peer, "run"), method(peer, "deliver")});
    }
}
