#include "tune/findings.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

namespace bromide::tune {

namespace {

using Json = nlohmann::ordered_json;

std::string words_of(const detail::Variant& form) {
    return form.parameters.empty() ? "default" : std::string(form.parameters);
}

Json parameters_of(const detail::Variant& form) {
    Json parameters = Json::object();
    std::istringstream words{std::string(form.parameters)};
    for (std::string name, value; std::getline(words >> std::ws, name, '=') && words >> value;) {
        parameters[name] = Json::accept(value) ? Json::parse(value) : Json(value);
    }
    return parameters;
}

double microseconds(double seconds) {
    return std::round(seconds * 1e7) / 10;
}

Json schedule_of(const Finding& finding) {
    const detail::VariantKey& key = finding.variant->key;
    const Outcome& outcome = finding.outcome;
    Json measured{
        {"cases", finding.cases}, {"candidates", outcome.tried}, {"us", microseconds(outcome.seconds)}};
    if (outcome.default_seconds > 0) {
        measured["default_us"] = microseconds(outcome.default_seconds);
    }
    return {{"op", key.op},
            {"input", to_string(key.input)},
            {"output", to_string(key.output)},
            {"channels", key.channels > 0 ? Json(key.channels) : Json("any")},
            {"mode", key.mode},
            {"parameters", parameters_of(*outcome.winner)},
            {"measured", measured}};
}

Json list_of(const std::string& text) {
    return text.empty() ? Json::array() : Json::array({text});
}

std::string today() {
    const std::time_t now = std::time(nullptr);
    char date[16];
    std::strftime(date, sizeof date, "%F", std::gmtime(&now));
    return date;
}

}  // namespace

std::string label_of(const detail::Variant& variant) {
    const detail::VariantKey& key = variant.key;
    return std::string(key.op) + " " + to_string(key.input) +
           (key.output != key.input ? std::string(">") + to_string(key.output) : "") +
           (key.channels > 0 ? " x" + std::to_string(key.channels) : "") +
           (key.mode != "plain" ? " " + std::string(key.mode) : "");
}

void print_heading(const DeviceInfo& device) {
    std::printf("%s: %s\n\n%-38s %7s %12s %10s %6s  %s\n", device.id().c_str(), device.name.c_str(),
                "variant", "tried", "default, us", "best, us", "gain", "schedule");
    std::fflush(stdout);
}

void print_finding(const Finding& finding) {
    const Outcome& outcome = finding.outcome;
    const std::string tried = std::to_string(outcome.tried) + "/" + std::to_string(finding.candidates);
    std::printf("%-38s %7s ", label_of(*finding.variant).c_str(), tried.c_str());
    if (outcome.winner == nullptr) {
        std::printf("%12s\n", "none usable");
    } else if (outcome.default_seconds == 0) {
        std::printf("%12s %10.1f %6s  %s\n", "-", outcome.seconds * 1e6, "-",
                    words_of(*outcome.winner).c_str());
    } else {
        std::printf("%12.1f %10.1f %5.2fx  %s\n", outcome.default_seconds * 1e6, outcome.seconds * 1e6,
                    outcome.gain(), words_of(*outcome.winner).c_str());
    }
    for (const Rejection& rejection : outcome.rejections) {
        std::printf("    skipped %s: %s\n", words_of(*rejection.form).c_str(), rejection.reason.c_str());
    }
    std::fflush(stdout);
}

void print_gains_by_op(const std::vector<Finding>& findings) {
    std::map<std::string, std::vector<double>> gains;
    for (const Finding& finding : findings) {
        if (finding.outcome.default_seconds > 0) {
            gains[std::string(finding.variant->key.op)].push_back(finding.outcome.gain());
        }
    }
    std::printf("\n%-20s %9s %10s %8s\n", "gain over default", "variants", "mean", "best");
    for (const auto& [op, each] : gains) {
        double mean = 1;
        for (double gain : each) {
            mean *= std::pow(gain, 1.0 / static_cast<double>(each.size()));
        }
        std::printf("%-20s %9zu %9.2fx %7.2fx\n", op.c_str(), each.size(), mean,
                    *std::max_element(each.begin(), each.end()));
    }
}

std::string profile_text(const DeviceInfo& device, const std::string& method,
                         const std::vector<Finding>& findings) {
    Json schedules = Json::array();
    for (const Finding& finding : findings) {
        if (finding.outcome.winner != nullptr) {
            schedules.push_back(schedule_of(finding));
        }
    }
    // What ran here fits this device, and no candidate goes beyond CUDA's limits.
    const Json needs{{"work_group_size", std::min(device.max_work_group_size, 1024)},
                     {"shared_memory_bytes", std::min<std::size_t>(device.shared_memory_bytes, 49152)}};
    const Json profile{
        {"bromide_profile", 1},
        {"release", BROMIDE_RELEASE},
        {"backend", to_string(device.backend)},
        {"matches",
         {{"devices", list_of(device.name)},
          {"architectures", list_of(device.architecture)},
          {"vendors", list_of(device.vendor)}}},
        {"needs", needs},
        {"measured",
         {{"device", device.name}, {"driver", device.driver_version}, {"date", today()}, {"method", method}}},
        {"schedules", schedules}};
    return profile.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace bromide::tune
