#include "module.h"

#include <bromide/device.h>
#include <bromide/io.h>

namespace bromide::python {

namespace {

/// The GIL guards it.
int running_calls = 0;

PyObject* python_error_for(ErrorCode code) {
    switch (code) {
        case ErrorCode::out_of_memory:
            return PyExc_MemoryError;
        case ErrorCode::file_access:
            return PyExc_OSError;
        case ErrorCode::unavailable:
        case ErrorCode::device_failure:
            return PyExc_RuntimeError;
        default:
            return PyExc_ValueError;
    }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const FileError& error) {
        // Given the number, Python chooses the subclass, such as FileNotFoundError.
        const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
        PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.cause().value(), message).ptr());
    } catch (const Error& error) {
        // A file's name may be in it, which need not be UTF-8.
        PyErr_Format(python_error_for(error.code()), "%s", error.what());
    }
}

void set_threads(int count) {
    if (running_calls > 0) {
        throw std::runtime_error("set_threads: another thread is inside Bromide");
    }
    set_host_threads(count);
}

}  // namespace

RunningCall::RunningCall() {
    ++running_calls;
    released_.emplace();
}

RunningCall::~RunningCall() {
    released_.reset();
    --running_calls;
}

}  // namespace bromide::python

NB_MODULE(_native, module) {
    using namespace bromide::python;
    // Objects that other threads or libraries still hold at exit are no leak of Bromide's.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(&translate);
    module.def("threads", &bromide::host_threads);
    module.def("set_threads", &set_threads);
    module.def("forget_other_threads", [] { running_calls = 0; });
    bind_arrays(module);
    bind_exact_match(module);
    bind_primitives(module);
    bind_grading(module);
    bind_tiles(module);
}
