#include "transfer/fixed_look.h"

#include <bromide/look_spaces.h>

#include "common/picture_files.h"
#include "transfer/faults.h"

namespace bromide::app {

FixedLook::FixedLook(const Grader& grader, Look look, std::optional<Metadata> space)
    : grader_(grader), look_(std::move(look)), grade_(grader.borrow(look_)), space_(std::move(space)) {}

Grade FixedLook::grade_for(const Metadata& photo, const std::string& name) {
    if (!space_) {
        return grade_;
    }
    const std::lock_guard lock(mutex_);
    for (const auto& [space, grade] : converted_) {
        if (same_colour_space(space, photo)) {
            return grade;
        }
    }
    Look look = look_;
    for (const std::string& warning : convert_look(look, *space_, photo)) {
        warn({shown_name(name) + ": " + warning});
    }
    return converted_.emplace_back(photo, grader_.borrow(std::move(look))).second;
}

}  // namespace bromide::app
