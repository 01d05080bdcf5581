// Keeps each device's choice of profile, and the form of each variant that follows from it.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "checks.h"
#include "lifetime.h"
#include "profiles/profiles.h"
#include "variants.h"

namespace bromide {
namespace detail {

namespace {

/// One device's entry in a list that only grows, so that launches can read it without a lock.
struct Selection {
    Backend backend;
    int index;
    Selection* next;
    ProfileChoice choice{};

    /// For each row of the variant table, the form to run in its place.
    std::vector<std::atomic<const Variant*>> forms{variant_table().size()};
};

std::atomic<Selection*> selections{nullptr};
thread_local const FormOverride::Chooser* override_in_force = nullptr;

Selection* find_selection(const DeviceInfo& device) {
    Selection* entry = selections.load(std::memory_order_acquire);
    while (entry != nullptr && (entry->backend != device.backend || entry->index != device.index)) {
        entry = entry->next;
    }
    return entry;
}

std::size_t row_of(const Variant& variant) {
    return &variant - variant_table().begin();
}

std::vector<const Variant*> forms_for(const Preference& preference) {
    std::vector<const Variant*> forms;
    for (const Variant& variant : variant_table()) {
        forms.push_back(&variant);
    }
    std::for_each(preference.order.rbegin(), preference.order.rend(), [&](const Profile* profile) {
        for (const Variant& form : variant_table()) {
            const Variant* standard = find_variant(form.key, form.backend);
            if (standard != nullptr &&
                std::count(profile->forms.begin(), profile->forms.end(), form.name) > 0) {
                forms[row_of(*standard)] = &form;
            }
        }
    });
    return forms;
}

/// The caller holds the ProcessLock.
Selection& choose(const DeviceInfo& device, std::string_view wanted, std::string_view asker) {
    Preference preference = prefer(compiled_profiles(), device, wanted, asker);
    const std::vector<const Variant*> forms = forms_for(preference);
    Selection* const known = find_selection(device);
    Selection* const entry =
        known != nullptr ? known
                         : &make_lasting<Selection>(Selection{device.backend, device.index, selections});
    entry->choice = std::move(preference.choice);
    std::copy(forms.begin(), forms.end(), entry->forms.begin());
    if (known == nullptr) {
        selections.store(entry, std::memory_order_release);
    }
    return *entry;
}

/// What BROMIDE_PROFILE asks of a backend. The name of another backend's profile asks nothing.
std::string_view wanted_by_environment(Backend backend) {
    const char* name = std::getenv("BROMIDE_PROFILE");
    if (name == nullptr || *name == '\0' || backend == Backend::host) {
        return "auto";
    }
    for (const Profile& profile : compiled_profiles()) {
        if (profile.name == name && profile.backend != backend) {
            return "auto";
        }
    }
    return name;
}

const Selection& selection_of(const DeviceInfo& device) {
    if (const Selection* entry = find_selection(device)) {
        return *entry;
    }
    const ProcessLock lock;
    const Selection* entry = find_selection(device);
    return entry != nullptr ? *entry
                            : choose(device, wanted_by_environment(device.backend), "BROMIDE_PROFILE");
}

}  // namespace

const Variant& select_variant(const VariantKey& key, const Device& device) {
    const Variant* standard = find_variant(key, device.backend());
    if (standard == nullptr) {
        fail(ErrorCode::invalid_argument, key.op, "this build has no ", to_string(device.backend()),
             " variant from ", to_string(key.input), " to ", to_string(key.output), " for ", key.channels,
             " channels");
    }
    if (standard->run == nullptr) {
        fail(ErrorCode::invalid_argument, key.op, "its wrapper must include \"pipelines/", key.op, ".h\"");
    }
    if (!has_types_for(key, device.info())) {
        fail(ErrorCode::unavailable, key.op, "float64 needs double precision, which ", device.info().id(),
             " lacks (no cl_khr_fp64); use float32, or the host");
    }
    const Variant& usual =
        *selection_of(device.info()).forms[row_of(*standard)].load(std::memory_order_relaxed);
    return override_in_force != nullptr ? (*override_in_force)(usual) : usual;
}

FormOverride::FormOverride(Chooser chooser)
    : chooser_(std::move(chooser)), outer_(std::exchange(override_in_force, &chooser_)) {}

FormOverride::FormOverride(const Variant& form)
    : FormOverride([&form](const Variant& usual) -> const Variant& {
          return same_variant(usual, form) ? form
                                           : usual;  // NOLINT(bugprone-return-const-ref-from-parameter)
      }) {}

FormOverride::~FormOverride() {
    override_in_force = outer_;
}

}  // namespace detail

ProfileChoice profile_of(const DeviceInfo& device) {
    const detail::Selection& entry = detail::selection_of(device);
    const detail::ProcessLock lock;
    return entry.choice;
}

void use_profile(const Device& device, std::string_view name) {
    const detail::ProcessLock lock;
    detail::choose(device.info(), name, "use_profile");
}

}  // namespace bromide
