#include "iceberg/avro/binding.h"

namespace tarn::iceberg::avro {
namespace {

// `read` and `append` are the encoding of `kind`, which `alike` shares.
template <class T, class Read, class Append>
Binding<T> Primitive(Kind kind, Kind alike, Read read, Append append) {
  return {
      .schema = fmt::format(R"("{}")", KindName(kind)),
      .read = [=](Decoder& in, const Type& type, T& value) -> Status {
        if (type.kind != kind && type.kind != alike) return WrongType(KindName(kind), type);
        value = TARN_TRY(std::invoke(read, in));
        return {};
      },
      .write = [=](std::string& out, const T& value) -> Status {
        append(out, value);
        return {};
      },
  };
}

void AppendBoolean(std::string& out, bool value) { out += static_cast<char>(value); }

}  // namespace

Binding<bool> Boolean() {
  return Primitive<bool>(Kind::kBoolean, Kind::kBoolean, &Decoder::ReadBoolean, AppendBoolean);
}

Binding<std::int32_t> Int() {
  return Primitive<std::int32_t>(Kind::kInt, Kind::kLong, &Decoder::ReadInt, AppendLong);
}

Binding<std::int64_t> Long() {
  return Primitive<std::int64_t>(Kind::kLong, Kind::kInt, &Decoder::ReadLong, AppendLong);
}

Binding<std::string> String() {
  return Primitive<std::string>(Kind::kString, Kind::kBytes, &Decoder::ReadBytes, AppendBytes);
}

Binding<std::string> Bytes() {
  return Primitive<std::string>(Kind::kBytes, Kind::kString, &Decoder::ReadBytes, AppendBytes);
}

}  // namespace tarn::iceberg::avro
