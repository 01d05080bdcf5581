#pragma once

#include <string>
#include <vector>

#include "tune/search.h"

namespace bromide::tune {

/// The result for one variant.
struct Finding {
    const detail::Variant* variant;
    std::size_t candidates;
    std::vector<std::string> cases;
    Outcome outcome;
};

/// Such as "summed_area_table uint8>uint32 x3 squares". It leaves out an output type that equals the input's,
/// a channel count of any, and the mode "plain".
std::string label_of(const detail::Variant& variant);

void print_heading(const DeviceInfo& device);
void print_finding(const Finding& finding);
void print_gains_by_op(const std::vector<Finding>& findings);

/// The text of a profile. `method` says how the findings were measured.
std::string profile_text(const DeviceInfo& device, const std::string& method,
                         const std::vector<Finding>& findings);

}  // namespace bromide::tune
