#include "catalog/entry.h"

namespace tarn::catalog {
namespace {

// A node of a map, less its text.
constexpr std::size_t kNodeBytes = 128;

std::size_t FieldBytes(const std::vector<iceberg::Field>& fields) {
  std::size_t bytes = fields.capacity() * sizeof(iceberg::Field);
  for (const iceberg::Field& field : fields) {
    const auto* nested = std::get_if<iceberg::NestedType>(&field.type);
    if (nested != nullptr) bytes += FieldBytes(nested->fields);
  }
  return bytes;
}

}  // namespace

std::size_t Entry::Bytes() const {
  std::size_t bytes = (3 * json->size()) + (4 * kKiB);
  // These are much larger in the model than in the text.
  const auto add_schemas = [&](const auto& each) {
    for (const auto& schema : each.schemas) bytes += FieldBytes(schema->fields);
  };
  std::visit(add_schemas, metadata);
  if (const auto* table = std::get_if<iceberg::TableMetadata>(&metadata)) {
    bytes += table->refs.size() * kNodeBytes;
  }
  return bytes + (PropertiesOf(metadata).size() * kNodeBytes);
}

}  // namespace tarn::catalog
