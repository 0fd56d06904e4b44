#include <cstddef>
#include <cstdint>

#include "base/check.h"
#include "base/location.h"

// Whatever parses is in normal form, and lies in its parent.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using tarn::Check;
  using tarn::Location;
  const auto location = Location::Parse({reinterpret_cast<const char*>(data), size});
  if (!location) return 0;

  Check(Location::Parse(location->uri()) == *location);
  Check(location->path().starts_with('/'));
  Check(!location->path().contains("//") && !location->path().contains("/../"));
  if (const auto parent = location->Parent()) {
    Check(Location::Parse(parent->uri()) == *parent);
    Check(parent->Contains(*location) && !location->Contains(*parent));
  }
  return 0;
}
