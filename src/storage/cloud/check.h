#pragma once

#include "base/location.h"
#include "base/properties.h"
#include "storage/cloud/modules.h"

namespace tarn::storage {

// Finds out whether Tarn could keep tables at the real location `warehouse`. In a cloud it creates,
// reads and removes a small file; on local disk it leaves no trace; a built-in bucket always
// passes, since it can be made only once the server runs. An error says what to fix. It is kIo if
// the cloud gave no answer, and otherwise kInvalidArgument.
Status CheckWarehouse(const CloudModules& modules, const Properties& settings,
                      const Location& warehouse);

}  // namespace tarn::storage
