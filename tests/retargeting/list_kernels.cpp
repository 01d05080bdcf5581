// list_kernels FOLDER
//
// Writes the OpenCL C of every form to FOLDER/<form>.cl. For each kernel that it sees launched, it prints the
// form, its profiles, the kernel, and the most threads and bytes of local memory that a work group had. Only
// a pipeline knows those, so each is called with many sizes and arguments, on a driver that runs nothing.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "devices/gpu_driver.h"
#include "devices/packed_kernels.h"
#include "halide_hooks.h"
#include "profiles/profiles.h"
#include "reference/noise.h"
#include "variants.h"

using namespace bromide;
using namespace bromide::detail;

namespace {

class Recorder final : public GpuDriver, public Program {
public:
    using GpuDriver::GpuDriver;

    void launch(const Launch& launch, void* /*queue*/) override {
        Needs& most = needs[launch.kernel];
        most.work_group_size = std::max<std::size_t>(most.work_group_size, launch.group_size());
        most.shared_memory_bytes = std::max<std::size_t>(most.shared_memory_bytes, launch.shared_bytes);
    }

    const char* source = nullptr;
    std::map<std::string, Needs> needs;

private:
    Program& find_or_compile(const char* packed) override {
        source = packed;
        return *this;
    }

    void run(Program& program, const Launch& given) override { program.launch(given, nullptr); }
    void* allocate_from_driver(std::size_t /*bytes*/) override { return new char; }
    void free_to_driver(void* memory) noexcept override { delete static_cast<char*>(memory); }
    void zero_new(void* /*memory*/, std::size_t /*bytes*/) override {}
    void transfer(const RawView& /*from*/, const RawView& /*to*/) override {}
    void wait_for_queue() override {}
    std::uint64_t compilations() const override { return 0; }
};

/// Pipelines for a GPU check none of their arguments. Small numbers come often, since those choose among
/// kernels.
void call_at_random(const Variant& form, Recorder& recorder, reference::Random& random) {
    const auto number = [&](int least, int most_bits) {
        return random.between(least, random.between(0, 1) == 0 ? 4 : 1 << random.between(2, most_bits));
    };
    const int width = number(1, 26), height = std::min(number(1, 20), (1 << 28) / width);
    std::array<halide_dimension_t, 3> shape{{{0, width, 1}, {0, height, width}, {0, 2, 0}}};
    halide_buffer_t buffer{};
    buffer.device = 1;
    buffer.dim = shape.data();

    const halide_filter_metadata_t& metadata = *form.metadata();
    std::vector<halide_scalar_value_t> scalars(metadata.num_arguments);
    std::vector<void*> arguments;
    for (halide_scalar_value_t& scalar : scalars) {
        const halide_filter_argument_t& argument = metadata.arguments[arguments.size()];
        const std::string_view name = argument.name;
        if (argument.type.code == halide_type_float) {
            scalar.u.f32 = static_cast<float>(random.between(0, 2)) / 2;
        } else if (argument.type.bits == 1) {
            scalar.u.b = random.between(0, 1) == 1;
        } else {
            scalar.u.i32 = name.find("_row_samples") != std::string_view::npos ? width : number(0, 12);
        }
        arguments.push_back(argument.kind == halide_argument_kind_input_scalar ? static_cast<void*>(&scalar)
                                                                               : &buffer);
    }
    CallContext context(recorder);
    scalars[0].u.handle = &context;
    scalars[1].u.i32 = form.key.channels > 0 ? form.key.channels : random.between(1, 4);
    context.check(form.run(arguments.data()), form.name);
}

std::string profiles_of(const Variant& form) {
    std::string names = form.parameters.empty() ? "default," : "";
    for (const Profile& profile : compiled_profiles()) {
        if (std::count(profile.forms.begin(), profile.forms.end(), form.name) > 0) {
            names.append(profile.name).append(",");
        }
    }
    return names;
}

void list_kernels(const std::filesystem::path& folder) {
    DeviceInfo unlimited;
    unlimited.backend = Backend::opencl;
    unlimited.max_work_group_size = INT32_MAX;
    unlimited.shared_memory_bytes = SIZE_MAX;
    Recorder recorder(unlimited);
    reference::Random random(1);
    for (const Variant& form : variant_table()) {
        if (form.backend != Backend::opencl) {
            continue;
        }
        recorder.needs.clear();
        for (int call = 0; call < 2000; ++call) {
            call_at_random(form, recorder, random);
        }
        std::ofstream(folder / (std::string(form.name) + ".cl")) << unpack_kernels(recorder.source);
        for (const auto& [kernel, most] : recorder.needs) {
            std::cout << form.name << ' ' << profiles_of(form) << ' ' << kernel << ' ' << most.work_group_size
                      << ' ' << most.shared_memory_bytes << '\n';
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: list_kernels FOLDER\n";
        return 2;
    }
    try {
        list_kernels(argv[1]);
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
