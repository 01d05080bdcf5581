#include <bromide/profile.h>

#include <cstdlib>
#include <map>
#include <regex>

#include "core/harness.h"
#include "profiles/profiles.h"

using namespace bromide;
using namespace bromide::test;

// BROMIDE_TEST_VARIANTS, a regular expression, narrows the walks to the forms whose names it matches.
// BROMIDE_TEST_STEP=N takes every Nth trial, for slow tools.

namespace {

/// Gives the test device a profile, and no more room than the profile says it needs. A launch that takes more
/// then fails, as it would on the smallest device that can get this profile.
class ProfileInUse {
public:
    ProfileInUse(std::string_view name, const detail::Needs& needs) {
        use_profile(device(), name);
        if (info_.backend == Backend::opencl) {
            info_.max_work_group_size = static_cast<int>(needs.work_group_size);
            info_.shared_memory_bytes = needs.shared_memory_bytes;
        }
    }
    ProfileInUse(const ProfileInUse&) = delete;
    ProfileInUse& operator=(const ProfileInUse&) = delete;

    ~ProfileInUse() {
        info_ = real_;
        use_profile(device(), earlier_.reason == ProfileReason::named ? earlier_.name : "auto");
    }

private:
    DeviceInfo& info_ = const_cast<DeviceInfo&>(device().info());
    DeviceInfo real_ = info_;
    ProfileChoice earlier_ = profile_of(info_);
};

bool is_wanted(const detail::Variant& form) {
    static const char* const only = std::getenv("BROMIDE_TEST_VARIANTS");
    static const std::regex wanted(only != nullptr ? only : "");
    return form.backend == device().backend() && std::regex_search(std::string(form.name), wanted);
}

/// A CPU that plays a GPU takes seconds to compile a form. So of the many compact ones it gets the last of
/// each op and mode, which has the widest types, unless BROMIDE_TEST_VARIANTS chooses.
std::vector<detail::Variant> forms_to_check(const detail::Profile& profile) {
    const bool only_a_sample = profile.name == "compact" && !device().info().is_gpu &&
                               std::getenv("BROMIDE_TEST_VARIANTS") == nullptr;
    std::map<std::string, detail::Variant> chosen;
    for (const detail::Variant& form : detail::variant_table()) {
        const bool is_its = std::count(profile.forms.begin(), profile.forms.end(), form.name) > 0;
        if (is_its && !form.parameters.empty() && is_wanted(form) && profile.needs.met_by(device().info())) {
            chosen[only_a_sample ? std::string(form.key.op).append(form.key.mode) : std::string(form.name)] =
                form;
        }
    }
    std::vector<detail::Variant> forms;
    forms.reserve(chosen.size());
    for (const auto& entry : chosen) {
        forms.push_back(entry.second);
    }
    return forms;
}

void check_form(const detail::Variant& form, int least_step) {
    const char* const chosen_step = std::getenv("BROMIDE_TEST_STEP");
    const int step = std::max(least_step, chosen_step != nullptr ? std::stoi(chosen_step) : 1);
    const VariantCheck* checker = find_variant_check(form.key.op);
    REQUIRE(checker != nullptr);
    int channel_counts_served = 0;
    for (int channels = checker->least_channels; channels <= 4; ++channels) {
        detail::VariantKey key = form.key;
        key.channels = channels;
        if (find_variant(key, form.backend) == nullptr || select_variant(key, device()).name != form.name) {
            continue;
        }
        ++channel_counts_served;
        const std::vector<Trial> all = trials(channels);
        for (std::size_t i = 0; i < all.size(); i += step) {
            const Trial& trial = all[i];
            CAPTURE(trial);
            checker->check(key, trial);
        }
    }
    CHECK(channel_counts_served > 0);
}

}  // namespace

TEST_CASE("every variant agrees with plain loops", "[variants]") {
    if (std::none_of(detail::variant_table().begin(), detail::variant_table().end(), is_wanted)) {
        FAIL("BROMIDE_TEST_VARIANTS matches no " << to_string(device().backend())
                                                 << " variant in this build");
    }
    for (const detail::Variant& form : detail::variant_table()) {
        if (form.parameters.empty() && is_wanted(form)) {
            DYNAMIC_SECTION(form.name) {
                const ProfileInUse defaults("default", detail::default_needs);
                check_form(form, 1);
            }
        }
    }
}

TEST_CASE("every OpenCL variant has a compact form") {
    const auto& profiles = detail::compiled_profiles();
    const auto compact = std::find_if(profiles.begin(), profiles.end(),
                                      [](const auto& profile) { return profile.name == "compact"; });
    REQUIRE(compact != profiles.end());
    for (const detail::Variant& form : detail::variant_table()) {
        if (form.backend == Backend::opencl && form.parameters.empty()) {
            CAPTURE(form.name);
            CHECK(std::any_of(compact->forms.begin(), compact->forms.end(), [&](std::string_view name) {
                return name.substr(0, form.name.size()) == form.name;
            }));
        }
    }
}

TEST_CASE("every profile's forms agree with plain loops", "[variants][profiles]") {
    for (const detail::Profile& profile : detail::compiled_profiles()) {
        for (const detail::Variant& form : forms_to_check(profile)) {
            DYNAMIC_SECTION(profile.name << ": " << form.name) {
                const ProfileInUse in_use(profile.name, profile.needs);
                check_form(form, device().info().is_gpu ? 1 : 7);
            }
        }
    }
}
