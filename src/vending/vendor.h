#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/identity/identity.h"
#include "storage/cloud/clouds.h"
#include "vending/client_keys.h"
#include "vending/credential_cache.h"
#include "vending/rights.h"
#include "vending/s3/operation.h"

namespace tarn::vending {

class Lender;

// The kinds of access that a client can use.
struct Wanted {
  bool credentials = false;
  bool signing = false;
};

struct Offer {
  std::vector<Vended> credentials;    // At most one for each kind of store.
  std::optional<Properties> signing;  // Only if S3 has no credential among those.

  bool empty() const { return credentials.empty() && !signing; }
};

struct Signature {
  Properties headers;     // Those that the request lacks.
  bool reusable = false;  // For any request of the same method and URL.
};

// Whether an Offer for the table can be anything but empty. Quick, and does no I/O.
bool MayOffer(const catalog::Catalog& catalog, const catalog::Metadata& metadata);

// Gives engines access to one table's files, within the caller's rights to the table. Thread-safe.
class Vendor {
 public:
  Vendor(const catalog::Backend& backend, access::Identity& identity, storage::Clouds& clouds)
      : backend_(backend), identity_(identity), clouds_(clouds), cache_(backend.clock) {}

  const Clock& clock() const { return backend_.clock; }

  // What goes with a table's metadata. It leaves out whatever cannot be given, since the client may
  // have credentials of its own, and so fails only with a fault.
  Result<Offer> MakeOffer(const catalog::Call& call, const catalog::EntryName& name,
                          const catalog::Metadata& metadata, Wanted wanted);

  // Here, a refusal says why there are none. A table on local disk needs none.
  Result<std::vector<Vended>> Credentials(const catalog::Call& call, const TableRef& table);

  Result<Signature> Sign(const catalog::Call& call, const TableRef& table,
                         const s3::Request& request);

 private:
  Result<Rights> Check(const catalog::Call& call, const TableRef& table) const;
  Result<Lender> LenderFor(const catalog::Call& call, const Location& folder);

  // The folders of `part` are in one kind of store.
  Result<Vended> Vend(const catalog::Call& call, const TableRef& table,
                      const storage::Coverage& part);
  Result<Vended> VendPass(const catalog::Call& call, const TableRef& table,
                          const storage::Coverage& part);
  Result<Properties> SignerConfig(const catalog::Call& call, const Location& folder);
  bool HasOwnRights(const catalog::Call& call, const storage::Coverage& part) const;

  const catalog::Backend& backend_;
  access::Identity& identity_;
  storage::Clouds& clouds_;
  CredentialCache cache_;
};

}  // namespace tarn::vending
