#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "base/properties.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

// Writes compact JSON without building a tree, and can splice in text that is already JSON.
class JsonWriter {
 public:
  void BeginObject();
  void EndObject(const UnknownFields& unknown = {});
  void Key(std::string_view key);
  void Raw(std::string_view json);

  // Finds a `Write(JsonWriter&, const T&)` for `value`.
  template <class T>
  void Member(std::string_view key, const T& value) {
    Key(key);
    Write(*this, value);
  }

  // Writes nothing for an empty one.
  template <class T>
  void Member(std::string_view key, const std::optional<T>& value) {
    if (value) Member(key, *value);
  }

  template <class Items>
  void Array(const Items& items) {
    Raw("[");
    for (const auto& item : items) Write(*this, item);
    text_ += ']';
  }

  std::size_t size() const { return text_.size(); }

  // Leaves exactly that much room, since the text may stay in a cache.
  void ReserveMore(std::size_t bytes);

  std::string Finish() && { return std::move(text_); }

 private:
  void String(std::string_view text);
  friend void Write(JsonWriter& out, std::string_view text);

  std::string text_;
};

// The text must be UTF-8.
void Write(JsonWriter& out, std::string_view text);
void Write(JsonWriter& out, std::int64_t number);
void Write(JsonWriter& out, Timestamp time);
void Write(JsonWriter& out, const Properties& properties);

// A template, so that neither pointers nor numbers convert to it.
template <std::same_as<bool> Bool>
void Write(JsonWriter& out, Bool value) {
  out.Raw(value ? "true" : "false");
}

template <class Id>
  requires std::is_enum_v<Id>
void Write(JsonWriter& out, Id id) {
  Write(out, std::int64_t{std::to_underlying(id)});
}

template <class T>
void Write(JsonWriter& out, const std::shared_ptr<const T>& item) {
  Write(out, *item);
}

template <class T>
void Write(JsonWriter& out, const std::vector<T>& items) {
  out.Array(items);
}

}  // namespace tarn::iceberg
