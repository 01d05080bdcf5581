#include <bromide/sample_type.h>

namespace bromide {

const char* to_string(SampleType type) {
    return detail::facts_of(type).name;
}

}  // namespace bromide
