#include "tune/workloads.h"

#include <algorithm>
#include <cmath>

#include "common/background.h"

namespace bromide::tune {

using detail::FormOverride;
using detail::Variant;

namespace {

double samples_of(const bench::Size& size) {
    return static_cast<double>(size.width) * size.height * size.channels;
}

/// The variants that `action` asks for. None of them runs.
Forms variants_wanted_by(const std::function<void()>& action) {
    Forms wanted;
    std::vector<std::unique_ptr<Variant>> idle_forms;
    const FormOverride record([&](const Variant& usual) -> const Variant& {
        wanted.push_back(&usual);
        idle_forms.push_back(std::make_unique<Variant>(usual));
        idle_forms.back()->run = [](void** /*arguments*/) { return 0; };
        return *idle_forms.back();
    });
    try {
        action();
    } catch (const Error& error) {
        // A later step may refuse the results of one that did not run, this build may leave an op out,
        // or the device may have no doubles.
        if (error.code() != ErrorCode::invalid_argument && error.code() != ErrorCode::unavailable) {
            throw;
        }
    }
    return wanted;
}

/// Gives each item a thread. The plain loops that check a case take far longer than the device does.
template <class Item, class Work>
auto in_parallel(const std::vector<Item>& items, const Work& work) {
    using Result = std::invoke_result_t<Work, Item>;
    std::vector<std::future<Result>> pending;
    pending.reserve(items.size());
    for (const Item& item : items) {
        pending.push_back(app::in_background([&work, &item] { return work(item); }));
    }
    std::vector<Result> results(items.size());
    std::transform(pending.begin(), pending.end(), results.begin(),
                   [](auto& future) { return future.get(); });
    return results;
}

}  // namespace

std::vector<Family> case_families(const Device& device, int shrink) {
    const bench::Sizes sizes = bench::sizes_for(device, shrink);
    std::vector<bench::Case> cases;
    bench::add_photo_cases(sizes, cases);
    bench::add_primitive_cases(sizes, cases);
    bench::add_look_cases(sizes, cases);

    std::vector<Family> families;
    for (const bench::Case& test : cases) {
        // The largest cases fill the device no better than a photo does.
        if (samples_of(test.size) > 2 * samples_of(sizes.photo)) {
            continue;
        }
        const auto family = std::find_if(families.begin(), families.end(), [&](const Family& other) {
            return other[0].op == test.op && other[0].types == test.types;
        });
        (family != families.end() ? *family : families.emplace_back()).push_back(test);
    }
    return families;
}

Forms sample_variants(const Family& family, const Device& device) {
    Forms all;
    for (const bench::Case& test : family) {
        bench::Size tiny = test.size;
        tiny.width = std::min(tiny.width, 64);
        tiny.height = std::min(tiny.height, 64);
        const Forms wanted = variants_wanted_by([&] { test.prepare(tiny, device).run(); });
        all.insert(all.end(), wanted.begin(), wanted.end());
    }
    return all;
}

Workloads::Workloads(const Family& family, const Device& device)
    : device_(device), workloads_(in_parallel(family, [&](const bench::Case& test) {
          bench::Job job = test.prepare(test.size, device);
          Forms variants = variants_wanted_by(job.run);
          return Workload{test.name(), std::move(job), std::move(variants)};
      })) {}

Workloads::WorkloadList Workloads::running(const Variant& variant) const {
    WorkloadList chosen;
    for (const Workload& workload : workloads_) {
        if (std::any_of(workload.variants.begin(), workload.variants.end(),
                        [&](const Variant* other) { return same_variant(*other, variant); })) {
            chosen.push_back(&workload);
        }
    }
    return chosen;
}

std::vector<std::string> Workloads::cases_of(const Variant& variant) const {
    std::vector<std::string> names;
    for (const Workload* workload : running(variant)) {
        names.push_back(workload->name);
    }
    return names;
}

FormTester Workloads::tester_of(const Variant& variant) const {
    const WorkloadList chosen = running(variant);
    return {[this, chosen](const Variant& form) { return find_fault(form, chosen); },
            [this, chosen](const Forms& forms) { return time(forms, chosen); }};
}

std::string Workloads::find_fault(const Variant& form, const WorkloadList& chosen) const {
    for (const Workload* workload : chosen) {
        workload->job.spoil();
    }
    std::string refusal;
    try {
        const FormOverride this_form(form);
        for (const Workload* workload : chosen) {
            workload->job.run();
        }
    } catch (const Error& error) {
        refusal = std::string("cannot launch: ") + error.what();
    }
    // A kernel that has crashed takes the device with it, so this failure ends the tuning.
    try {
        device_.sync();
    } catch (const Error& error) {
        throw Error(error.code(), std::string(form.name) + " broke the device: " + error.what());
    }
    if (!refusal.empty()) {
        return refusal;
    }

    const std::vector<double> errors =
        in_parallel(chosen, [](const Workload* workload) { return workload->job.error(); });
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (errors[i] > chosen[i]->job.tolerance) {
            return "wrong result: " + chosen[i]->name + " is off by " + std::to_string(errors[i]);
        }
    }
    return "";
}

std::vector<double> Workloads::time(const Forms& forms, const WorkloadList& chosen) const {
    std::vector<double> means(forms.size(), 1);
    for (const Workload* workload : chosen) {
        std::vector<std::function<void()>> contenders;
        for (const Variant* form : forms) {
            contenders.emplace_back([form, workload] {
                const FormOverride this_form(*form);
                workload->job.run();
            });
        }
        const std::vector<double> seconds = bench::time_calls(contenders, device_);
        for (std::size_t i = 0; i < forms.size(); ++i) {
            means[i] *= std::pow(seconds[i], 1.0 / static_cast<double>(chosen.size()));
        }
    }
    return means;
}

}  // namespace bromide::tune
