#pragma once

#include <source_location>

namespace tarn {

// Ends the program if one of our own assumptions is false. Never for input: that gets an Error.
void Check(bool condition, std::source_location where = std::source_location::current());

}  // namespace tarn
