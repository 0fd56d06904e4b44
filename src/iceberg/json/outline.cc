#include "iceberg/json/outline.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <simdjson.h>

namespace tarn::iceberg {
namespace {

namespace ondemand = simdjson::ondemand;

template <class T>
Result<T> Get(simdjson::simdjson_result<T> result) {
  T value;
  if (const simdjson::error_code error = std::move(result).get(value); error != simdjson::SUCCESS) {
    return Invalid("Malformed JSON: {}", simdjson::error_message(error));
  }
  return value;
}

class Outliner {
 public:
  Outliner(std::string_view json, std::initializer_list<std::string_view> arrays)
      : json_(json), padded_(json), arrays_(arrays) {}

  Result<Outline> Run() && {
    ondemand::parser parser;
    ondemand::document document = TARN_TRY(Get(parser.iterate(padded_)));
    ondemand::object object = TARN_TRY(Get(document.get_object()));
    for (auto item : object) {
      ondemand::field field = TARN_TRY(Get(std::move(item)));
      TARN_TRY(Take(field));
    }
    if (!document.at_end()) return Invalid("Malformed JSON: more text follows the object");
    outline_.rest = fmt::format("{{{}}}", outline_.rest);
    return std::move(outline_);
  }

 private:
  Status Take(ondemand::field& field) {
    const std::string_view escaped_key = field.escaped_key();
    const std::string_view key = TARN_TRY(Get(field.unescaped_key(false)));
    const ondemand::json_type type = TARN_TRY(Get(field.value().type()));
    const auto* array = std::ranges::find(arrays_, key);
    if (array != arrays_.end() && type != ondemand::json_type::null) {
      if (type != ondemand::json_type::array) return Invalid("{} must be an array", key);
      return TakeArray(*array, field.value());
    }
    const std::string_view text = TARN_TRY(Get(field.value().raw_json()));
    // Left unread, a string before a stray colon would be skipped as a key, and more text with it.
    if (type == ondemand::json_type::string) TARN_TRY(Get(field.value().get_raw_json_string()));
    fmt::format_to(std::back_inserter(outline_.rest), "{}\"{}\":{}",
                   outline_.rest.empty() ? "" : ",", escaped_key, text);
    return {};
  }

  Status TakeArray(std::string_view key, ondemand::value value) {
    const auto [entry, is_new] = outline_.arrays.try_emplace(key);
    if (!is_new) return Invalid("The field {} is repeated", key);
    ondemand::array array = TARN_TRY(Get(value.get_array()));
    for (auto item : array) {
      const std::string_view text = TARN_TRY(Get(item.get_object().raw_json()));
      entry->second.push_back(json_.substr(text.data() - padded_.data(), text.size()));
    }
    return {};
  }

  std::string_view json_;
  simdjson::padded_string padded_;
  std::initializer_list<std::string_view> arrays_;
  Outline outline_;
};

}  // namespace

Result<Outline> ParseOutline(std::string_view json,
                             std::initializer_list<std::string_view> arrays) {
  return Outliner(json, arrays).Run();
}

}  // namespace tarn::iceberg
