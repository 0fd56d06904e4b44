#pragma once

#include <functional>
#include <memory>

#include "store/connection.h"

namespace tarn::store {

using Connect = std::function<Result<std::unique_ptr<Connection>>()>;

// A store of one connection that writes and a few that read, which are made as they are needed.
// Writes that wait together share one transaction, and so one sync.
std::unique_ptr<Store> Pool(std::unique_ptr<Connection> writer, Connect connect_reader);

}  // namespace tarn::store
