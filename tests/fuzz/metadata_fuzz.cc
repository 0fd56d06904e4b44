// Reads the input as every kind of metadata file and of request. Whatever is accepted must be
// written out as text that reads back and is written the same again.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/check.h"
#include "base/json/parse.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/requests.h"

namespace tarn::iceberg {
namespace {

constexpr Timestamp kNow = FromMillis(1'800'000'000'000);
constexpr const char* kUuid = "9c12d441-03fe-4693-9a96-a0705ddf69c1";
constexpr const char* kLocation = "file:///warehouse/t";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void CheckRoundTrip(const TableMetadata& table) {
  const std::string text = SerializeTableMetadata(table);
  Check(ParseJson(text).has_value());
  Check(ParseTableMetadata(text).transform(SerializeTableMetadata) == text);
}

void CheckRoundTrip(const ViewMetadata& view) {
  const std::string text = SerializeViewMetadata(view);
  Check(ParseViewMetadata(text).transform(SerializeViewMetadata) == text);
}

template <class Metadata>
void CheckRoundTrip(const Result<Metadata>& metadata) {
  if (metadata) CheckRoundTrip(*metadata);
}

template <class Metadata, class Commit>
void CheckCommit(const Result<Metadata>& base, const Result<Commit>& commit) {
  CheckRoundTrip(base);
  if (!base || !commit) return;
  const std::optional<Metadata> next = Apply(*base, *commit, kNow).value_or(std::nullopt);
  if (next) CheckRoundTrip(*next);
}

// One object can be a file, a definition and a commit to either, as each ignores the others' keys.
void CheckObject(std::string_view text, JsonObject json) {
  const Result<TableCommit> table_commit = ParseTableCommit(json);
  CheckCommit(ParseTableMetadata(text), table_commit);
  CheckCommit(ParseTableDefinition(json).and_then([](const TableDefinition& definition) {
    return NewTable(definition, kLocation, kUuid, kNow);
  }),
              table_commit);
  if (table_commit) CheckRoundTrip(ApplyCreate(*table_commit, kLocation, kUuid, kNow));

  const Result<ViewCommit> view_commit = ParseViewCommit(json);
  CheckCommit(ParseViewMetadata(text), view_commit);
  CheckCommit(ParseViewDefinition(json).and_then([](const ViewDefinition& definition) {
    return NewView(definition, kLocation, kUuid, kNow);
  }),
              view_commit);
}

void CheckText(std::string_view text) {
  // The table reader skips a byte order mark, as Java's does.
  const Result<boost::json::value> json =
      ParseJson(text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text);
  if (json && json->is_object()) {
    CheckObject(text, JsonObject(json->get_object()));
  } else {
    Check(!ParseTableMetadata(text) && !ParseViewMetadata(text));
  }
}

}  // namespace
}  // namespace tarn::iceberg

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tarn::iceberg::CheckText(std::string(data, data + size));
  return 0;
}
