#pragma once

#include <string>

namespace tarn::iceberg {

// What a newer engine wrote beside the fields that we know. Only the codec can read the text; the
// model carries it through commits, and ignores it when it asks whether two objects are the same.
struct UnknownFields {
  std::string text;
};

}  // namespace tarn::iceberg
