#include <cstddef>
#include <cstdint>
#include <string>

#include "base/check.h"
#include "base/json/parse.h"
#include "scan/filter.h"
#include "scan/pruner.h"

namespace {

using namespace tarn;

// Each column has the name of its type, and is partitioned by every transform.
struct Layout {
  Layout() {
    for (const char* name : {"boolean", "int", "long", "float", "double", "decimal(38,2)", "date",
                             "time", "timestamp", "timestamptz_ns", "string", "uuid", "binary"}) {
      const auto id = static_cast<iceberg::FieldId>(schema.fields.size() + 1);
      schema.fields.push_back({.id = id, .name = name, .type = *iceberg::ParsePrimitiveType(name)});
      for (const char* transform : {"identity", "bucket[7]", "truncate[3]", "month", "hour"}) {
        spec.fields.push_back({.source_id = id,
                               .id = static_cast<iceberg::FieldId>(1000 + spec.fields.size()),
                               .transform = *iceberg::ParseTransform(transform)});
      }
    }
    const iceberg::Field inner{.id = iceberg::FieldId{101},
                               .name = "a.b",
                               .type = *iceberg::ParsePrimitiveType("fixed[2]")};
    schema.fields.push_back({.id = iceberg::FieldId{100},
                             .name = "struct",
                             .type = iceberg::NestedType{.kind = iceberg::NestedType::Kind::kStruct,
                                                         .fields = {inner}}});
  }

  iceberg::Schema schema;
  iceberg::PartitionSpec spec;
};

void ReadAsFilter(std::string_view input) {
  static const Layout layout;
  const auto json = ParseJson(input);
  if (!json) return;
  iceberg::DataFile file{.record_count = 1};
  for (const iceberg::Field& field : layout.schema.fields) {
    file.lower_bounds.emplace_back(std::to_underlying(field.id), std::string(input.substr(0, 4)));
    file.upper_bounds.emplace_back(std::to_underlying(field.id), std::string(input.substr(0, 8)));
  }
  const auto strict = scan::ReadFilter(*json, layout.schema);
  const auto lenient =
      scan::ReadFilter(*json, layout.schema, {.case_sensitive = false, .lenient = true});
  Check(!strict || lenient);
  if (strict) scan::Pruner(*strict).KeepsDataFile(layout.spec, file);
  if (lenient) scan::Pruner(*lenient).KeepsDataFile(layout.spec, file);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ReadAsFilter({reinterpret_cast<const char*>(data), size});
  return 0;
}
