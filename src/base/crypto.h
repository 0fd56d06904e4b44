#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tarn {

std::string Hex(std::string_view bytes);

// Unpredictable enough for keys and secrets.
std::string RandomBytes(std::size_t count);

// The 32 raw bytes of the digest.
std::string Sha256(std::string_view bytes);

// Takes the same time wherever the two differ.
bool SecretsEqual(std::string_view a, std::string_view b);

}  // namespace tarn
