#pragma once

#include <string>
#include <string_view>

// Names and the contents of files may hold any bytes. These write the unwanted ones as "\x1b".

namespace bromide::io {

/// One line that cannot steer a terminal. UTF-8 letters stay.
std::string plain_text(std::string_view bytes);

/// Printable ASCII alone.
std::string plain_ascii(std::string_view bytes);

}  // namespace bromide::io
