#include "iceberg/json/writer.h"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

namespace tarn::iceberg {
namespace {

bool NeedsEscape(unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; }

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

void JsonWriter::String(std::string_view text) {
  if (std::ranges::any_of(text, NeedsEscape)) {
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
