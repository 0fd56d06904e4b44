#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/avro/manifest.h"

namespace tarn::iceberg {

constexpr std::array kCodecs = {avro::Codec::kNull, avro::Codec::kDeflate, avro::Codec::kSnappy,
                                avro::Codec::kZstandard};

// Every field that the format version has is set, and no two alike.
ManifestFile FullManifestFile(int format_version);
ManifestEntry FullEntry(int format_version);

// Describes the partition tuple of FullEntry.
ManifestOptions OptionsForFullEntry(int format_version, avro::Codec codec);

// The encoding of these numbers, one after another.
std::string Longs(std::initializer_list<std::int64_t> values);

// A container of one record.
std::string FileOf(std::string_view schema, std::string_view record,
                   avro::Codec codec = avro::Codec::kNull);

}  // namespace tarn::iceberg
