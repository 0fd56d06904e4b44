#pragma once

#include <span>
#include <string_view>

namespace tarn::api::console {

// A file of the built console.
struct Page {
  std::string_view path;  // Beneath /console/.
  std::string_view type;
  std::string_view bytes;
};

// Defined by the source that the console's build writes, which only `main` links.
std::span<const Page> BuiltPages();

}  // namespace tarn::api::console
