#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tarn {

std::string Hex(std::string_view bytes);

// Empty unless `text` is pairs of hexadecimal digits.
std::optional<std::string> Unhex(std::string_view text);

// With the standard alphabet and padding.
std::string Base64(std::string_view bytes);
std::optional<std::string> Unbase64(std::string_view text);

// Unpredictable enough for keys and secrets.
std::string RandomBytes(std::size_t count);

// The 32 raw bytes of the digest.
std::string Sha256(std::string_view bytes);

// Takes the same time wherever the two differ.
bool SecretsEqual(std::string_view a, std::string_view b);

}  // namespace tarn
