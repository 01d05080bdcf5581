#pragma once

#include <string>
#include <string_view>

namespace bromide::io {

/// Like `plain_text`, but only printable ASCII stays.
std::string plain_ascii(std::string_view bytes);

}  // namespace bromide::io
