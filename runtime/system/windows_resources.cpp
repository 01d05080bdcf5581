// A container's limits are those of the job that the process belongs to. No file is read, so `root` is
// unused.

#include <windows.h>

#include <algorithm>
#include <bitset>

#include "system/resources.h"

namespace bromide::detail {

namespace {

int cpus_in_machine() {
    return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

/// A mask covers one group of up to 64 CPUs. It is empty if the process has threads in several groups.
int cpus_in_affinity_mask() {
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own != 0 ? static_cast<int>(std::bitset<64>(own).count()) : cpus_in_machine();
}

/// All zeros if the process is in no job.
template <class Limits>
Limits limits_of_job(JOBOBJECTINFOCLASS kind) {
    Limits limits{};
    return QueryInformationJobObject(nullptr, kind, &limits, sizeof limits, nullptr) != 0 ? limits : Limits{};
}

}  // namespace

std::optional<int64_t> cpu_quota(const std::string& /*root*/) {
    const auto limit =
        limits_of_job<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
    constexpr DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    if ((limit.ControlFlags & capped) != capped) {
        return std::nullopt;
    }
    // The rate is in ten-thousandths of the whole machine.
    return (int64_t{limit.CpuRate} * cpus_in_machine() - 1) / 10000 + 1;
}

int usable_cpus(const std::string& root) {
    return static_cast<int>(std::min<int64_t>(cpus_in_affinity_mask(), cpu_quota(root).value_or(INT64_MAX)));
}

std::size_t usable_memory(const std::string& /*root*/) {
    MEMORYSTATUSEX machine{};
    machine.dwLength = sizeof machine;
    GlobalMemoryStatusEx(&machine);
    std::size_t bytes = machine.ullTotalPhys;

    const auto job = limits_of_job<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
    if ((job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) {
        bytes = std::min(bytes, job.JobMemoryLimit);
    }
    if ((job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) {
        bytes = std::min(bytes, job.ProcessMemoryLimit);
    }
    return bytes;
}

}  // namespace bromide::detail
