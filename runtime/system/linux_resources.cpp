// A container's limits are those of its control groups. Each group is a folder, a limit on any folder above
// it counts too, and versions 1 and 2 may both be mounted.

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

#include "system/resources.h"

namespace bromide::detail {

namespace {

using Strings = std::vector<std::string>;

Strings split(std::string_view text, char separator) {
    Strings parts;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find(separator, start);
        parts.emplace_back(text.substr(start, end - start));
    }
    return parts;
}

bool lists(std::string_view names, std::string_view name) {
    const Strings all = split(names, ',');
    return std::find(all.begin(), all.end(), name) != all.end();
}

/// None if the file cannot be read.
Strings lines_of(const std::string& path) {
    Strings lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

/// The positive numbers at the start of a file. "max" and -1, which mean no limit, end the list.
std::vector<int64_t> numbers_in(const std::string& path) {
    const Strings lines = lines_of(path);
    std::vector<int64_t> numbers;
    for (const std::string& word : split(lines.empty() ? "" : lines[0], ' ')) {
        int64_t number = 0;
        std::from_chars(word.data(), word.data() + word.size(), number);
        if (number <= 0) {
            break;
        }
        numbers.push_back(number);
    }
    return numbers;
}

/// A path in mountinfo has its spaces and backslashes written as a backslash and three octal digits.
std::string unescaped(std::string path) {
    for (std::size_t at = path.find('\\'); at != std::string::npos && at + 4 <= path.size();
         at = path.find('\\', at + 1)) {
        unsigned char letter = 0;
        std::from_chars(&path[at + 1], &path[at + 4], letter, 8);
        path.replace(at, 4, 1, static_cast<char>(letter));
    }
    return path;
}

/// The process's group for a version 1 controller, or for version 2 if `controller` is empty.
std::optional<std::string> own_group(const std::string& root, std::string_view controller) {
    // A line is "number:controllers:path", and the path may have colons of its own.
    for (const std::string& line : lines_of(root + "/proc/self/cgroup")) {
        const Strings fields = split(line, ':');
        if (fields.size() >= 3 && lists(fields[1], controller)) {
            return line.substr(fields[0].size() + fields[1].size() + 2);
        }
    }
    return std::nullopt;
}

/// Adds the folders of `group` and of its ancestors, as far up as the mount shows them. A container's mount
/// often starts at its own group, `top`.
void add_folders(std::string group, std::string top, const std::string& mount_point, Strings& folders) {
    for (std::string* path : {&group, &top}) {
        *path += *path == "/" ? "" : "/";
    }
    if (group.compare(0, top.size(), top) != 0 || group.find("/../", top.size() - 1) != std::string::npos) {
        return;
    }
    for (std::size_t slash = top.size() - 1; slash != std::string::npos; slash = group.find('/', slash + 1)) {
        folders.push_back(mount_point + group.substr(top.size() - 1, slash + 2 - top.size()));
    }
}

/// Every folder in which a limit of `controller` would bind this process. Each ends in a slash.
Strings group_folders(const std::string& root, std::string_view controller) {
    Strings folders;
    // A line is "id parent device top mount-point options... - type source options".
    for (const std::string& line : lines_of(root + "/proc/self/mountinfo")) {
        if (line.find(" - cgroup") == std::string::npos) {
            continue;
        }
        const Strings fields = split(line, ' ');
        const bool version_2 = line.find(" - cgroup2 ") != std::string::npos;
        if (fields.size() < 5 || !(version_2 || lists(fields.back(), controller))) {
            continue;
        }
        if (const auto group = own_group(root, version_2 ? "" : controller)) {
            add_folders(*group, unescaped(fields[3]), root + unescaped(fields[4]), folders);
        }
    }
    return folders;
}

int cpus_in_affinity_mask() {
    // The kernel refuses a mask that is shorter than its own. This one is for 8192 CPUs, the most that it
    // takes.
    cpu_set_t mask[8];
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
}

}  // namespace

std::optional<int64_t> cpu_quota(const std::string& root) {
    std::optional<int64_t> cpus;
    for (const std::string& folder : group_folders(root, "cpu")) {
        // A quota is so much CPU time in each period. Version 2 has both in one file, and version 1 in two.
        std::vector<int64_t> quota_and_period;
        for (const char* file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
            const std::vector<int64_t> numbers = numbers_in(folder + file);
            quota_and_period.insert(quota_and_period.end(), numbers.begin(), numbers.end());
        }
        if (quota_and_period.size() == 2) {
            cpus = std::min(cpus.value_or(INT64_MAX), (quota_and_period[0] - 1) / quota_and_period[1] + 1);
        }
    }
    return cpus;
}

int usable_cpus(const std::string& root) {
    return static_cast<int>(std::min<int64_t>(cpus_in_affinity_mask(), cpu_quota(root).value_or(INT64_MAX)));
}

std::size_t usable_memory(const std::string& root) {
    int64_t bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    for (const std::string& folder : group_folders(root, "memory")) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
            for (const int64_t limit : numbers_in(folder + file)) {
                bytes = std::min(bytes, limit);
            }
        }
    }
    return static_cast<std::size_t>(bytes);
}

}  // namespace bromide::detail
