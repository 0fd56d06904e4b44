#pragma once

#include <string>

#include "vending/rights.h"

namespace tarn::vending {

// The credential for a table in the built-in buckets is a token that carries a *pass*. The pass
// only names the table: what it covers is worked out again at each use, so it follows the holder's
// rights and the tables around it, on any replica.

std::string WritePass(const catalog::Catalog& catalog, const TableRef& table, bool writable);

// What the pass of `bearer` covers as of `tx`. Fails with kForbidden if its holder has lost the
// table.
Result<storage::Coverage> RedeemPass(const catalog::Backend& backend, store::Transaction& tx,
                                     const access::Principal& bearer);

}  // namespace tarn::vending
