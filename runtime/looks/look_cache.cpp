#include "looks/look_cache.h"

#include "checks.h"
#include "system/fork.h"

namespace bromide {

namespace detail {

namespace {

template <class Curve>
std::vector<Curve> repeated(const std::vector<Curve>& curves, int channel) {
    return curves.empty() ? curves : std::vector<Curve>(3, curves[channel]);
}

Look look_of_band(const Look& look, int band) {
    if (look.bands.empty()) {
        return {repeated(look.curves, band),
                {},
                Only::all,
                look.strength,
                repeated(look.input_curves, band),
                repeated(look.output_curves, band),
                {},
                look.range};
    }
    Look own = look.bands[band];
    own.strength *= look.strength;
    return own;
}

}  // namespace

const LookTables& LookCache::tables(const TableKind& kind) const {
    const ProcessLock lock;
    for (const LookTables& known : tables_) {
        if (known.kind == kind) {
            return known;
        }
    }
    return tables_.emplace_back(look, kind);
}

const LookCache& LookCache::of_band(int band) const {
    const ProcessLock lock;
    std::unique_ptr<LookCache>& known = bands_[band];
    if (!known) {
        known = std::make_unique<LookCache>(look_of_band(look, band));
    }
    return *known;
}

std::shared_ptr<const RawLook> bake(const Look& look, SampleType type, int channels, const Device& device) {
    require_channels("apply_look", channels);
    return std::make_shared<RawLook>(RawLook{look, type, channels, device});
}

}  // namespace detail

PreparedLook::PreparedLook(Look look) {
    validate(look);
    cache_ = std::make_shared<detail::LookCache>(std::move(look));
}

const Look& PreparedLook::look() const {
    return cache_->look;
}

}  // namespace bromide
