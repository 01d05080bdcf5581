#include "tune/search.h"

#include <map>

#include "support/catch.h"

using namespace bromide;
using detail::Variant;

namespace {

/// A device on which each form takes the times in its script, and then the last of them for ever. A form with
/// an empty script is rejected. The first form is the default.
class ScriptedDevice {
public:
    ScriptedDevice(std::initializer_list<std::pair<const std::string_view, std::vector<double>>> scripts)
        : scripts_(scripts) {
        for (const auto& script : scripts) {
            forms_.emplace_back().name = script.first;
        }
    }

    tune::Outcome search(std::size_t most_tries = 100) {
        const auto find_fault = [this](const Variant& form) {
            timings_[form.name] = 0;
            return scripts_.at(form.name).empty() ? "wrong" : "";
        };
        const auto time = [this](const tune::Forms& forms) {
            std::vector<double> seconds;
            for (const Variant* form : forms) {
                REQUIRE(timings_.count(form->name) == 1);  // It was checked first.
                const std::vector<double>& script = scripts_.at(form->name);
                seconds.push_back(script.at(std::min(timings_[form->name]++, script.size() - 1)));
            }
            return seconds;
        };
        tune::Forms candidates;
        for (std::size_t i = 1; i < forms_.size(); ++i) {
            candidates.push_back(&forms_[i]);
        }
        return tune::search(forms_[0], candidates, {find_fault, time},
                            [=](std::size_t tried) { return tried < most_tries; });
    }

    std::size_t timings_of(std::string_view name) { return timings_[name]; }

private:
    std::map<std::string_view, std::vector<double>> scripts_;
    std::map<std::string_view, std::size_t> timings_;
    std::vector<Variant> forms_;
};

}  // namespace

TEST_CASE("the fastest form that passes its check wins") {
    ScriptedDevice device{{"default", {10}}, {"slow", {20}}, {"broken", {}}, {"fast", {5}}};
    const tune::Outcome outcome = device.search();
    CHECK(outcome.winner->name == "fast");
    CHECK(outcome.gain() == 2);
    CHECK(outcome.tried == 3);
    REQUIRE(outcome.rejections.size() == 1);
    CHECK(outcome.rejections[0].form->name == "broken");
    CHECK(device.timings_of("broken") == 0);
    CHECK(device.timings_of("slow") == 1);
    CHECK(device.timings_of("fast") == 2);
}

TEST_CASE("a close call is repeated, so luck does not decide it") {
    ScriptedDevice device{{"default", {200}}, {"lucky", {95, 99, 110}}, {"steady", {100}}};
    const tune::Outcome outcome = device.search();
    CHECK(outcome.winner->name == "steady");
    CHECK(outcome.seconds == 100);
}

TEST_CASE("the default stays unless it is clearly beaten") {
    ScriptedDevice device{{"default", {100}}, {"barely", {99}}};
    const tune::Outcome outcome = device.search();
    CHECK(outcome.winner->name == "default");
    CHECK(outcome.gain() == 1);
}

TEST_CASE("a candidate can stand in for a default that does not run") {
    ScriptedDevice device{{"default", {}}, {"small", {30}}};
    const tune::Outcome outcome = device.search();
    CHECK(outcome.winner->name == "small");
    CHECK(outcome.default_seconds == 0);
}

TEST_CASE("nothing wins if no candidate was timed") {
    ScriptedDevice device{{"default", {10}}, {"broken", {}}};
    CHECK(device.search().winner == nullptr);
}

TEST_CASE("a search that is cut short keeps the best so far") {
    ScriptedDevice device{{"default", {10}}, {"good", {8}}, {"best", {1}}};
    const tune::Outcome outcome = device.search(1);
    CHECK(outcome.winner->name == "good");
    CHECK(outcome.tried == 1);
}
