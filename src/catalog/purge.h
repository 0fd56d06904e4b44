#pragma once

#include <span>
#include <stop_token>

#include "base/location.h"
#include "catalog/backend.h"
#include "catalog/borrowings.h"

namespace tarn::catalog {

// Refuses to let a table adopt files in `folders` while a purge may be deleting them.
Status RequireNotBeingPurged(store::Transaction& tx, std::span<const Location> folders);

// Carries out the scheduled purges. One that meets a fault stays scheduled. One that cannot be done
// safely deletes nothing, and the log says why.
Status RunPurges(const Backend& backend, Borrowings& borrowings, const std::stop_token& stop);

}  // namespace tarn::catalog
