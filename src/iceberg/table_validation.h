#pragma once

#include <chrono>
#include <string>

#include "base/result.h"
#include "iceberg/table_metadata.h"

// The rules by which Java refuses to load a table.
namespace tarn::iceberg {

// How far a log entry, or the time of the last update, may lie before the entry that it follows.
constexpr std::chrono::milliseconds kMaxClockSkew = std::chrono::minutes(1);

// Every rule. Takes time in proportion to the whole table, so it suits files, not commits.
Status Validate(const TableMetadata& table);

// The rules for the format version, the UUID and the location.
Status ValidateIdentity(const TableMetadata& table);

Status ValidateCurrentSchemaId(const TableMetadata& table);

// That, and the rules that tie the specs and the default sort order to the current schema.
Status ValidateLayout(const TableMetadata& table);

Status CheckSupported(int format_version);

// Leaves the slashes of a bare scheme, such as `file://`.
std::string StripTrailingSlashes(std::string location);

}  // namespace tarn::iceberg
