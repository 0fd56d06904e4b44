#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/properties.h"
#include "base/result.h"
#include "iceberg/avro/binary.h"
#include "iceberg/avro/codec.h"
#include "iceberg/avro/schema.h"

namespace tarn::iceberg::avro {

// Must consume exactly one record, whose schema it is given.
using RecordReader = std::function<Status(Decoder&, const Type&)>;

// Calls `read_record` for each record of an object container file, and returns the header's
// metadata without Avro's own keys. Holds one decompressed block at a time.
Result<Properties> ReadContainer(std::string_view bytes, const RecordReader& read_record);

// Builds an object container file in memory.
class ContainerWriter {
 public:
  ContainerWriter(std::string_view schema, Codec codec, Properties metadata);

  // `record` is the binary encoding of one value of the schema.
  void Append(std::string_view record);

  std::string Finish() &&;

 private:
  void FlushBlock();

  Codec codec_;
  std::string sync_marker_;
  std::string file_;
  std::string block_;
  std::int64_t block_records_ = 0;
};

}  // namespace tarn::iceberg::avro
