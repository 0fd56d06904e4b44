#include "iceberg/json/writer.h"

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

namespace tarn::iceberg {
namespace {

// Without branches, so that the compiler checks many bytes at once.
bool NeedsEscape(std::string_view text) {
  std::uint8_t found = 0;
  for (const char c : text) {
    found |= static_cast<std::uint8_t>(static_cast<unsigned char>(c) < ' ');
    found |= static_cast<std::uint8_t>(c == '"');
    found |= static_cast<std::uint8_t>(c == '\\');
  }
  return found != 0;
}

}  // namespace

void JsonWriter::BeginObject() { Raw("{"); }

void JsonWriter::EndObject(const UnknownFields& unknown) {
  if (!unknown.text.empty()) Raw(unknown.text);
  text_ += '}';
}

void JsonWriter::Key(std::string_view key) {
  String(key);
  text_ += ':';
}

void JsonWriter::Raw(std::string_view json) {
  const char last = text_.empty() ? '[' : text_.back();
  if (last != '[' && last != '{' && last != ':') text_ += ',';
  text_ += json;
}

void JsonWriter::ReserveMore(std::size_t bytes) {
  std::string roomy;
  roomy.reserve(text_.size() + bytes);
  roomy += text_;
  text_ = std::move(roomy);
}

void JsonWriter::String(std::string_view text) {
  if (NeedsEscape(text)) {
    Raw(boost::json::serialize(boost::json::string_view(text)));
    return;
  }
  Raw("\"");
  text_ += text;
  text_ += '"';
}

void Write(JsonWriter& out, std::string_view text) { out.String(text); }

void Write(JsonWriter& out, std::int64_t number) {
  const fmt::format_int digits(number);
  out.Raw({digits.data(), digits.size()});
}

void Write(JsonWriter& out, Timestamp time) { Write(out, ToMillis(time)); }

void Write(JsonWriter& out, const Properties& properties) {
  out.BeginObject();
  for (const auto& [key, value] : properties) out.Member(key, value);
  out.EndObject();
}

}  // namespace tarn::iceberg
