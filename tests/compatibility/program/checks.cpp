#include "checks.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <numeric>
#include <sstream>

namespace released {

namespace {

int check_count = 0, failure_count = 0;
std::map<std::string, std::vector<double>> not_yet_compared;
std::ofstream record;

void report(bool passed, const std::string& what) {
    ++check_count;
    if (!passed) {
        ++failure_count;
        std::cerr << "FAILED: " << what << '\n';
    }
}

/// The first number is held to a tenth of the tolerance.
void compare(const std::string& name, const std::vector<double>& numbers, double tolerance) {
    if (record.is_open()) {
        record << name << ':';
        for (const double number : numbers) {
            record << ' ' << number;
        }
        record << '\n';
        return;
    }
    const std::vector<double> expected = not_yet_compared[name];
    not_yet_compared.erase(name);
    report(expected.size() == numbers.size(), name + ": the release has no such result");
    for (std::size_t i = 0; i < std::min(expected.size(), numbers.size()); ++i) {
        if (!near(numbers[i], expected[i], i == 0 ? tolerance / 10 : tolerance)) {
            report(false, name + ": number " + std::to_string(i) + " is " + std::to_string(numbers[i]) +
                              ", and the release gave " + std::to_string(expected[i]));
            return;
        }
    }
}

}  // namespace

void check(bool passed, const char* condition, const char* file, int line) {
    report(passed, std::string(file) + ":" + std::to_string(line) + ": " + condition);
}

bool throws(bromide::ErrorCode code, const std::function<void()>& action) {
    try {
        action();
    } catch (const bromide::Error& error) {
        return error.code() == code;
    }
    return false;
}

void start(const std::filesystem::path& file, bool recording) {
    if (recording) {
        record.open(file);
        record.precision(7);
        return;
    }
    std::ifstream lines(file);
    for (std::string name, rest; std::getline(lines, name, ':') && std::getline(lines, rest);) {
        std::istringstream numbers(rest);
        not_yet_compared[name].assign(std::istream_iterator<double>(numbers), {});
    }
}

int finish() {
    for (const auto& result : not_yet_compared) {
        report(false, result.first + " was never compared");
    }
    std::cout << failure_count << " of " << check_count << " checks failed\n";
    return failure_count == 0 ? 0 : 1;
}

void expect_exactly(const std::string& name, const std::vector<double>& samples) {
    // FNV-1a, in two halves that print exactly.
    uint32_t digest = 2166136261U;
    for (const double sample : samples) {
        digest = (digest ^ static_cast<uint32_t>(static_cast<int64_t>(sample))) * 16777619U;
    }
    compare(name, {static_cast<double>(digest >> 16), static_cast<double>(digest & 0xffff)}, 0);
}

void expect_within(const std::string& name, const std::vector<double>& samples, double tolerance) {
    std::vector<double> numbers{std::accumulate(samples.begin(), samples.end(), 0.0) /
                                static_cast<double>(samples.size())};
    // A prime step visits every channel and all parts of the picture.
    for (std::size_t i = 0; i < 48; ++i) {
        numbers.push_back(samples[i * 7919 % samples.size()]);
    }
    compare(name, numbers, tolerance);
}

bromide::Image<uint8_t> soft_mask() {
    bromide::Image<uint8_t> mask = picture<uint8_t>(1, 1);
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            mask(x, y) = static_cast<uint8_t>(std::clamp(x * 8 - y - 60, 0, 255));
        }
    }
    return mask;
}

}  // namespace released
