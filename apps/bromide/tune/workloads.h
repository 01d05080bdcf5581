#pragma once

#include <string>
#include <vector>

#include "bench/case.h"
#include "tune/search.h"

namespace bromide::tune {

/// The benchmark's cases for one op and its types, at each of their sizes.
using Family = std::vector<bench::Case>;

/// With sides that are 1 / `shrink` of the benchmark's.
std::vector<Family> case_families(const Device& device, int shrink);

/// The variants that a family runs when its images are tiny, found without launching them. At full size they
/// may be of other modes.
Forms sample_variants(const Family& family, const Device& device);

/// A family with its data in place.
class Workloads {
public:
    Workloads(const Family& family, const Device& device);

    /// The names of the cases that run this variant.
    std::vector<std::string> cases_of(const detail::Variant& variant) const;

    /// Checks a form on all of those cases, and takes the geometric mean of their times.
    Judge judge_of(const detail::Variant& variant) const;

private:
    struct Workload {
        std::string name;
        bench::Job job;
        Forms variants;
    };
    using Chosen = std::vector<const Workload*>;

    Chosen running(const detail::Variant& variant) const;
    std::string objection(const detail::Variant& form, const Chosen& chosen) const;
    std::vector<double> time(const Forms& forms, const Chosen& chosen) const;

    Device device_;
    std::vector<Workload> workloads_;
};

}  // namespace bromide::tune
