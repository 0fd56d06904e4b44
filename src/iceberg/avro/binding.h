#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "iceberg/avro/binary.h"
#include "iceberg/avro/schema.h"
#include "iceberg/avro/values.h"

namespace tarn::iceberg::avro {

// Ties a C++ type to Avro, so that one description gives its schema, its reader and its writer.
template <class T>
struct Binding {
  std::string schema;  // The JSON of what `write` writes.

  // Reads into a default T whatever the file's own type, which is not a union, says comes next.
  std::function<Status(Decoder&, const Type&, T&)> read;

  std::function<Status(std::string&, const T&)> write;
};

Binding<bool> Boolean();

// Writers disagree on the width of some numbers, so each of these reads either.
Binding<std::int32_t> Int();
Binding<std::int64_t> Long();

Binding<std::string> String();
Binding<std::string> Bytes();

// An int from 0 to `last`.
template <class Enum>
Binding<Enum> IntUpTo(Enum last) {
  const Binding<std::int32_t> number = Int();
  return {
      .schema = number.schema,
      .read = [number, last](Decoder& in, const Type& type, Enum& value) -> Status {
        std::int32_t code = 0;
        TARN_TRY(number.read(in, type, code));
        if (code < 0 || std::cmp_greater(code, std::to_underlying(last))) {
          return Invalid("Unknown value {}", code);
        }
        value = static_cast<Enum>(code);
        return {};
      },
      .write = [number](std::string& out,
                        const Enum& value) { return number.write(out, std::to_underlying(value)); },
  };
}

// `attribute` is one more member for the schema's object, such as `"element-id":7`.
template <class T>
Binding<std::vector<T>> Array(std::string_view attribute, const Binding<T>& item) {
  return {
      .schema = fmt::format(R"({{"type":"array","items":{},{}}})", item.schema, attribute),
      .read = [read = item.read](Decoder& in, const Type& type, std::vector<T>& items) -> Status {
        if (type.kind != Kind::kArray) return WrongType("array", type);
        return in.ReadItems(sizeof(T), [&]() -> Status {
          const Type* actual = TARN_TRY(ReadBranch(in, *type.members.front().type));
          return read(in, *actual, items.emplace_back());
        });
      },
      .write = [write = item.write](std::string& out, const std::vector<T>& items) -> Status {
        if (!items.empty()) AppendLong(out, std::ssize(items));
        for (const T& value : items) TARN_TRY(write(out, value));
        AppendLong(out, 0);
        return {};
      },
  };
}

template <class T>
Binding<std::vector<T>> List(std::int32_t element_id, const Binding<T>& element) {
  return Array(fmt::format(R"("element-id":{})", element_id), element);
}

}  // namespace tarn::iceberg::avro
