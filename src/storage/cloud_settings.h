#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "base/result.h"

// A catalog's storage settings: how it reaches clouds. docs/storage.md lists the keys.
namespace tarn::storage {

// `settings` with `changes` made, of which an empty value removes its key. Fails with
// kInvalidArgument on an unknown key, a malformed value, or keys that do not go together. No error
// repeats a value.
Result<Properties> ChangeSettings(Properties settings, const Properties& changes);

// Whether the catalog's gs: locations are in Google's buckets, and not in built-in ones.
bool UsesGoogle(const Properties& settings);

// The names of those of Google's buckets that a catalog may reach. No built-in bucket may share
// one, or clients that go through Tarn's proxy would take it for Google's.
std::vector<std::string> GoogleBuckets(const Properties& settings, const std::string& warehouse,
                                       std::vector<std::string> allowed_locations);

// For each request to a cloud: how long it may make no progress, and how often it is sent again.
std::chrono::seconds TimeoutOf(const Properties& settings);
int RetriesOf(const Properties& settings);

// For the administrator: every key, with a placeholder for each secret.
Properties ShownSettings(const Properties& settings);

// For engines: what they need to find the same store, under each name that some client reads.
Properties ClientSettings(const Properties& settings);

// `text`, which a cloud or its SDK wrote, with a placeholder for any of the secrets.
std::string WithoutSecrets(const Properties& settings, std::string text);

}  // namespace tarn::storage
