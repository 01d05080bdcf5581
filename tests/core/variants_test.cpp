#include <cstdlib>
#include <regex>

#include "core/harness.h"
#include "profiles/profiles.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Whether the test device can be given this form: by default, or by a profile that it has room for.
bool may_be_chosen(const detail::Variant& form) {
    if (form.backend != device().backend()) {
        return false;
    }
    const std::vector<detail::Profile>& profiles = detail::compiled_profiles();
    return form.parameters.empty() ||
           std::any_of(profiles.begin(), profiles.end(), [&](const detail::Profile& profile) {
               return profile.needs.met_by(device().info()) &&
                      std::count(profile.forms.begin(), profile.forms.end(), form.name) > 0;
           });
}

}  // namespace

// BROMIDE_TEST_VARIANTS, a regular expression, narrows the walk to the variants whose names it matches.
// BROMIDE_TEST_STEP=N takes every Nth trial, for slow tools.
TEST_CASE("every variant agrees with plain loops", "[variants]") {
    const char* only = std::getenv("BROMIDE_TEST_VARIANTS");
    const char* step = std::getenv("BROMIDE_TEST_STEP");
    const std::regex wanted(only != nullptr ? only : "");
    for (const detail::Variant& variant : detail::all_variants()) {
        if (!may_be_chosen(variant) || !std::regex_search(std::string(variant.name), wanted)) {
            continue;
        }
        DYNAMIC_SECTION(variant.name) {
            const VariantCheck* checker = find_variant_check(variant.key.op);
            REQUIRE(checker != nullptr);
            const detail::FormOverride this_form(variant);
            int channel_counts_served = 0;
            for (int channels = checker->least_channels; channels <= 4; ++channels) {
                detail::VariantKey key = variant.key;
                key.channels = channels;
                const detail::Variant* chosen = detail::find_variant(key, variant.backend);
                if (chosen == nullptr || !same_variant(*chosen, variant)) {
                    continue;
                }
                ++channel_counts_served;
                const std::vector<Trial> all = trials(channels);
                for (std::size_t i = 0; i < all.size(); i += step != nullptr ? std::stoi(step) : 1) {
                    const Trial& trial = all[i];
                    CAPTURE(trial);
                    checker->check(key, trial);
                }
            }
            CHECK(channel_counts_served > 0);
        }
    }
}
