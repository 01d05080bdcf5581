// bromide_generate_<folder> -g GENERATOR -f FUNCTION -e OUTPUT,... -o FOLDER target=TARGET,... NAME=VALUE...
//
// Halide's own main takes the same arguments. This one also makes each pipeline smaller after Halide has
// lowered it and before it becomes an object file, so the result is the same in every object format.

#include <Halide.h>

#include <iostream>

#include "../../runtime/devices/packed_kernels.h"

namespace {

using namespace Halide;
using Internal::split_string;

/// The buffer keeps its name, by which the pipeline hands it to Bromide's driver.
void pack_kernels(const Module& module) {
    for (Buffer<> buffer : module.buffers()) {
        if (!Internal::ends_with(buffer.name(), "_gpu_source_kernels")) {
            continue;
        }
        const char* const start = static_cast<const char*>(buffer.data());
        const std::string text(start, std::find(start, start + buffer.size_in_bytes(), '\0'));
        const std::string packed = bromide::detail::pack_kernels(text);
        _halide_user_assert(bromide::detail::unpack_kernels(packed.c_str()) == text)
            << "the kernels of " << module.name() << " do not survive packing";
        Runtime::Buffer<uint8_t> bytes(static_cast<int>(packed.size()));
        std::copy(packed.begin(), packed.end(), bytes.data());
        *buffer.get() = bytes;
    }
}

/// For one instruction set's part of a host pipeline. Callers see only the whole, which has its own.
void drop_metadata(Module& module) {
    for (Internal::LoweredFunc& function : module.functions()) {
        if (function.linkage == LinkageType::ExternalPlusMetadata) {
            function.linkage = LinkageType::External;
        }
    }
}

void generate(const std::vector<std::string>& arguments) {
    std::map<std::string, std::string> flags{{"-g", ""}, {"-f", ""}, {"-e", "object"}, {"-o", "."}};
    GeneratorParamsMap parameters;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::vector<std::string> sides = split_string(arguments[i], "=");
        if (sides.size() == 2) {
            parameters[sides[0]] = sides[1];
        } else {
            _halide_user_assert(flags.count(arguments[i]) > 0 && i + 1 < arguments.size())
                << arguments[i] << " is neither NAME=VALUE, nor -g, -f, -e or -o with a value";
            flags[arguments[i]] = arguments[i + 1];
            ++i;
        }
    }
    const std::string& name = flags["-f"];
    _halide_user_assert(!flags["-g"].empty() && !name.empty() && parameters.count("target") > 0)
        << "-g, -f and target= are required";
    const std::vector<std::string> target_names = split_string(parameters["target"], ",");
    const std::vector<Target> targets(target_names.begin(), target_names.end());
    parameters.erase("target");

    const std::vector<std::string> wanted = split_string(flags["-e"], ",");
    std::map<OutputFileType, std::string> files;
    for (const auto& [type, info] : Internal::get_output_info(targets.front())) {
        if (std::count(wanted.begin(), wanted.end(), info.name) > 0) {
            files[type] = flags["-o"] + "/" + name + info.extension;
        }
    }
    _halide_user_assert(files.size() == wanted.size()) << "-e " << flags["-e"] << " names an unknown output";

    compile_multitarget(
        name, files, targets, target_names, [&](const std::string& part, const Target& target) {
            const auto generator = Internal::GeneratorRegistry::create(flags["-g"], GeneratorContext(target));
            _halide_user_assert(generator != nullptr) << "there is no generator " << flags["-g"];
            generator->set_generatorparam_values(parameters);
            Module module = generator->build_module(part);
            pack_kernels(module);
            if (targets.size() > 1) {
                drop_metadata(module);
            }
            return module;
        });
}

}  // namespace

int main(int argc, char** argv) {
    try {
        generate({argv + 1, argv + argc});
    } catch (const Halide::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
