#pragma once

#include <bromide/apply.h>

#include <list>
#include <map>

#include "looks/look_tables.h"

namespace bromide::detail {

/// What a PreparedLook holds: a valid look, and its tables for each kind of working pixels that it has met.
class LookCache {
public:
    explicit LookCache(Look valid)
        : look(std::move(valid)), treats_channels_alike(has_equal_channels(look)) {}

    const Look look;
    const bool treats_channels_alike;

    const LookTables& tables(const TableKind& kind) const;

    /// The look of one band: its own if the look has bands, and otherwise that of one channel of a look that
    /// `is_per_channel()`.
    const LookCache& of_band(int band) const;

private:
    // A ProcessLock guards these, so that the child of a fork can go on using the look.
    mutable std::list<LookTables> tables_;
    mutable std::map<int, std::unique_ptr<LookCache>> bands_;
};

}  // namespace bromide::detail
