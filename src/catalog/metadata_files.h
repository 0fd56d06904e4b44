#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "catalog/catalog.h"
#include "catalog/metadata.h"
#include "storage/object_store.h"

namespace tarn::catalog {

// For any file that the catalog reads whole, before and after inflating.
constexpr std::size_t kMaxMetadataFileBytes = 512 * kMiB;

// A name that no file has had, numbered one past `previous_file` (empty for the first), in the
// folder and with the compression that the metadata's properties ask for.
Result<std::string> NextMetadataFile(const Metadata& metadata, std::string_view previous_file);

SharedBytes SerializeMetadata(const Metadata& metadata);

// Compresses if the name says so. Fails with kTooLarge on what could not be read again.
Status WriteMetadataFile(storage::ObjectStore& files, const Location& file, std::string_view json);

// The same, in the manner of ObjectStore::BeginCreate.
Result<storage::Syncs> BeginMetadataFile(storage::ObjectStore& files, const Location& file,
                                         std::string_view json);

// Reads a plain or gzip file. Fails with kNotFound if it is missing, and with another refusal if it
// is fenced off or not valid metadata of that kind.
Result<Metadata> ReadMetadataFile(storage::ObjectStore& files, const Catalog& catalog,
                                  EntryKind kind, std::string_view file);

// In the words that Iceberg's clients expect.
std::unexpected<Error> MissingMetadataFile(std::string_view file);

// Whether a metadata file exists. A cloud is not asked about one that is known to.
Result<bool> IsThere(storage::ObjectStore& files, const Location& file);

}  // namespace tarn::catalog
