#pragma once

#include <string>
#include <vector>

#include "bench/case.h"
#include "tune/search.h"

namespace bromide::tune {

/// The benchmark's cases for one op and its types, at each of their sizes.
using Family = std::vector<bench::Case>;

/// All the families, with images whose sides are 1 / `shrink` of the benchmark's.
std::vector<Family> case_families(const Device& device, int shrink);

/// The variants that a family runs when its images are tiny. Nothing is launched to find them. At full size
/// the family runs the same ops and types, but perhaps in other modes.
Forms sample_variants(const Family& family, const Device& device);

/// A family's cases, with their images ready on the device.
class Workloads {
public:
    Workloads(const Family& family, const Device& device);

    /// The names of the cases that run this variant.
    std::vector<std::string> cases_of(const detail::Variant& variant) const;

    /// Checks a form on all of those cases, and takes the geometric mean of their times.
    FormTester tester_of(const detail::Variant& variant) const;

private:
    struct Workload {
        std::string name;
        bench::Job job;
        Forms variants;
    };
    using WorkloadList = std::vector<const Workload*>;

    WorkloadList running(const detail::Variant& variant) const;
    std::string find_fault(const detail::Variant& form, const WorkloadList& chosen) const;
    std::vector<double> time(const Forms& forms, const WorkloadList& chosen) const;

    Device device_;
    std::vector<Workload> workloads_;
};

}  // namespace bromide::tune
