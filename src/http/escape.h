#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tarn::http {

// Decodes one path segment, or one name or value of a query. `+` is a space in both, because Java
// clients form-encode paths. Empty if a `%` is not followed by two hexadecimal digits.
std::optional<std::string> Unescape(std::string_view text);

// Makes any text safe as a path segment, or as a name or value of a query.
std::string Escape(std::string_view text);

}  // namespace tarn::http
