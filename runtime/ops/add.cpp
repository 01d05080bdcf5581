#include <bromide/add.h>

#include "checks.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/add.h"

namespace bromide::detail {

void add(const RawView& first, const RawView& second, SampleType type, const RawView& out) {
    constexpr std::string_view op = "add";
    require_companion(op, "the second input", second, first, first.channels);
    require_elementwise_output(op, first, out);
    require_elementwise_output(op, second, out);

    const SampleType bits = without_sign(type);
    for_each_piece({first, second, out}, [&](const Views& piece) {
        PipelineCall({op, bits, bits, 1}, first.device)
            .input("first", piece[0])
            .input("second", piece[1])
            .output("output", piece[2])
            .run();
    });
}

}  // namespace bromide::detail
