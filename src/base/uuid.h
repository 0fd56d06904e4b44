#pragma once

#include <string>
#include <string_view>

namespace tarn {

// A random (version 4) UUID in its usual 36-character form.
std::string NewUuid();

// Whether `text` has that form, in either letter case and of any version.
bool IsUuid(std::string_view text);

}  // namespace tarn
