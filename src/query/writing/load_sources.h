#pragma once

#include <span>
#include <string>
#include <vector>

#include "buckets/objects.h"
#include "query/writing/load.h"

namespace tarn::query {

// The objects that a load's URIs name, each once, if the caller may read them.
Result<std::vector<LoadFile>> FindLoadFiles(const buckets::Objects& objects,
                                            const access::Principal& caller,
                                            std::span<const std::string> uris);

}  // namespace tarn::query
