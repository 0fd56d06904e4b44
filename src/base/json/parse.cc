#include "base/json/parse.h"

#include <new>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>

namespace tarn {
namespace {

// A few bytes of text can ask for many times as much tree, so the tree has a bound of its own.
class BoundedArena final : public boost::container::pmr::memory_resource {
 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    used_ += bytes;
    if (used_ > kMaxJsonTreeBytes) throw std::bad_alloc();
    return arena_.allocate(bytes, alignment);
  }
  void do_deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  boost::json::monotonic_resource arena_{4 * kKiB};
  std::size_t used_ = 0;
};

}  // namespace

Result<boost::json::value> ParseJson(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  options.numbers = boost::json::number_precision::precise;
  try {
    const auto arena = boost::json::make_shared_resource<BoundedArena>();
    boost::json::parser parser(arena, options);
    parser.reset(arena);
    boost::system::error_code error;
    const std::size_t offset = parser.write(text, error);
    if (error == boost::json::error::too_deep) {
      return Invalid("JSON is nested more than {} levels deep", kMaxJsonDepth);
    }
    if (error) return Invalid("Malformed JSON at byte {}: {}", offset, error.message());
    return parser.release();
  } catch (const std::bad_alloc&) {
    return Fail(ErrorCode::kTooLarge, "JSON has too many values: it needs more than {} MiB",
                kMaxJsonTreeBytes / kMiB);
  }
}

}  // namespace tarn
