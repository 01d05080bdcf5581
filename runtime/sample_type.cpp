#include <bromide/sample_type.h>

namespace bromide {

const char* to_string(SampleType type) {
    constexpr const char* names[] = {"uint8", "uint16", "uint32",  "uint64",
                                     "int32", "int64",  "float32", "float64"};
    return names[static_cast<int>(type)];
}

}  // namespace bromide
