#pragma once

#include <iterator>
#include <string>

#include <fmt/format.h>

namespace tarn::iceberg {

// Appends `parts`, each behind its length, so that different parts never give the same signature.
template <class... Parts>
void Sign(std::string& signature, const Parts&... parts) {
  (fmt::format_to(std::back_inserter(signature), "{}:{}", fmt::formatted_size("{}", parts), parts),
   ...);
}

}  // namespace tarn::iceberg
