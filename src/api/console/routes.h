#pragma once

#include <span>

#include "api/console/page.h"
#include "api/door/route.h"

namespace tarn::api::console {

// Serves `pages`, which must outlive the routes, to anyone: they hold nothing of the catalog. A
// path outside `assets/` that names no file gets index.html, whose script reads it.
Routes MakeRoutes(std::span<const Page> pages);

}  // namespace tarn::api::console
