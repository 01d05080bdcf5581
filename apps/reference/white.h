#pragma once

#include <bromide/sample_type.h>

namespace bromide::reference {

template <class T>
constexpr double white = full_scale(detail::sample_type<T>());

}  // namespace bromide::reference
