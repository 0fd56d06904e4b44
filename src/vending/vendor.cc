#include "vending/vendor.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "catalog/locations.h"
#include "storage/cloud_settings.h"
#include "vending/lender.h"
#include "vending/pass.h"

namespace tarn::vending {
namespace {

using storage::Coverage;

// Clients put it in a header, and servers and proxies limit those.
constexpr std::size_t kMaxPassTokenBytes = 8 * kKiB;

// Engines set it when they add files that lie elsewhere to a table.
constexpr std::string_view kNameMapping = "schema.name-mapping.default";

// By the scheme of real locations. Local disk is left out.
using Parts = std::map<std::string, Coverage, std::less<>>;

Parts ByStore(const Coverage& coverage) {
  Parts parts;
  for (const Location& folder : coverage.folders) {
    if (folder.is_local()) continue;
    Coverage& part = parts[std::string(folder.scheme())];
    part.folders.push_back(folder);
    part.writable = coverage.writable;
  }
  for (const Location& hole : coverage.holes) {
    if (!hole.is_local()) parts[std::string(hole.scheme())].holes.push_back(hole);
  }
  return parts;
}

bool IsLocal(std::string_view uri) { return uri.starts_with('/') || uri.starts_with("file:"); }

std::string PrefixFor(const catalog::Call& call, const TableRef& table, const Coverage& part) {
  const Location& real = part.folders.front();
  for (const std::string& spelled : table.folders) {
    const Result<Location> folder = call.catalog->fence.Admit(spelled);
    if (folder && folder->scheme() == real.scheme()) return spelled;
  }
  return real.scheme() == "gcs" ? "gs" + real.uri().substr(real.scheme().size()) : real.uri();
}

// Without a region, PyIceberg asks Amazon for the bucket's.
Result<Properties> WhereToFind(const Lender& lender, const Location& folder) {
  Properties config = storage::ClientSettings(lender.settings());
  if (storage::CloudOf(folder) != storage::Cloud::kS3) return config;
  const storage::S3Site site = TARN_TRY(lender.Site());
  config["client.region"] = config["s3.region"] = site.region;
  return config;
}

Error About(const TableRef& table, Error error) {
  error.message =
      fmt::format("Cannot vend access to the files of {}: {}", Display(table.name), error.message);
  return error;
}

std::unexpected<Error> NothingCovered(const TableRef& table) {
  return Fail(ErrorCode::kForbidden,
              "Each folder of {} is also another table's, on which the caller lacks "
              "bigquery.tables.getData, or holds too many others",
              Display(table.name));
}

}  // namespace

bool MayOffer(const catalog::Catalog& catalog, const catalog::Metadata& metadata) {
  return catalog::KindOf(metadata) == catalog::EntryKind::kTable && catalog.Vends() &&
         !std::ranges::all_of(catalog::FoldersOf(metadata), IsLocal);
}

Result<Offer> Vendor::MakeOffer(const catalog::Call& call, const catalog::EntryName& name,
                                const catalog::Metadata& metadata, Wanted wanted) {
  const TableRef table = RefOf(name, metadata);
  const Result<Rights> rights = Check(call, table);
  if (!rights && !IsRefusal(rights.error().code)) return std::unexpected(rights.error());
  Offer offer;
  if (!rights) return offer;
  // What is vended displaces a client's own token, which would reach such files too.
  const bool strays = !rights->whole || catalog::PropertiesOf(metadata).contains(kNameMapping);
  for (const auto& [scheme, part] : ByStore(rights->coverage)) {
    if (wanted.credentials && !(scheme == "gs" && strays && HasOwnRights(call, part))) {
      Result<Vended> vended = Vend(call, table, part);
      if (vended) {
        offer.credentials.push_back(*std::move(vended));
        continue;
      }
      if (!IsRefusal(vended.error().code)) return std::unexpected(About(table, vended.error()));
    }
    if (wanted.signing && scheme == "s3") {
      offer.signing = TARN_TRY(SignerConfig(call, part.folders.front()));
    }
  }
  return offer;
}

Result<std::vector<Vended>> Vendor::Credentials(const catalog::Call& call, const TableRef& table) {
  const Coverage coverage = TARN_TRY(Check(call, table)).coverage;
  if (coverage.folders.empty()) return NothingCovered(table);
  std::vector<Vended> all;
  for (const auto& [scheme, part] : ByStore(coverage)) {
    Result<Vended> vended = Vend(call, table, part);
    if (!vended) return std::unexpected(About(table, vended.error()));
    all.push_back(*std::move(vended));
  }
  return all;
}

Result<Signature> Vendor::Sign(const catalog::Call& call, const TableRef& table,
                               const s3::Request& request) {
  const Coverage coverage = TARN_TRY(Check(call, table)).coverage;
  if (coverage.folders.empty()) return NothingCovered(table);
  const Coverage part = ByStore(coverage)["s3"];
  if (part.folders.empty()) {
    return Fail(ErrorCode::kUnsupported, "Tarn signs only for S3, where {} has no folder",
                Display(table.name));
  }
  const Lender lender = TARN_TRY(LenderFor(call, part.folders.front()));
  const s3::Operation operation = TARN_TRY(s3::Understand(request, TARN_TRY(lender.Site())));
  TARN_TRY(s3::RequireCovered(operation, part));
  Result<Properties> headers = lender.Sign(operation, part);
  if (!headers) return std::unexpected(About(table, headers.error()));
  // PyIceberg would send such a header twice.
  for (const auto& [name, value] : request.headers) headers->erase(LowerCaseAscii(name));
  headers->erase("host");
  return Signature{.headers = *std::move(headers),
                   .reusable = operation.written.empty() && !operation.listed};
}

Result<Rights> Vendor::Check(const catalog::Call& call, const TableRef& table) const {
  Rights rights = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return RightsTo(backend_, tx, call, table); }));
  if (call.catalog->Vends()) return rights;
  return Fail(ErrorCode::kUnsupported,
              "Catalog {} gives no access to files: its storage setting vending.enabled turns "
              "that on",
              call.catalog->Prefix());
}

Result<Lender> Vendor::LenderFor(const catalog::Call& call, const Location& folder) {
  // Only a fence knows whose settings reach a location.
  const Location admitted = TARN_TRY(call.catalog->fence.Admit(folder.uri()));
  return Lender(TARN_TRY(clouds_.Connect(admitted)), cache_, call.caller.email);
}

Result<Vended> Vendor::Vend(const catalog::Call& call, const TableRef& table,
                            const Coverage& part) {
  const Location& first = part.folders.front();
  const std::optional<storage::Cloud> cloud = storage::CloudOf(first);
  if (!cloud) return VendPass(call, table, part);
  const Lender lender = TARN_TRY(LenderFor(call, first));
  const storage::Credential credential = TARN_TRY(lender.Mint(part));
  const auto present = [&] {
    if (cloud == storage::Cloud::kS3) return ForS3;
    return cloud == storage::Cloud::kGoogle ? ForGcs : ForAzure;
  }();
  Vended vended = present(PrefixFor(call, table, part), credential);
  vended.config.merge(TARN_TRY(WhereToFind(lender, first)));
  return vended;
}

Result<Vended> Vendor::VendPass(const catalog::Call& call, const TableRef& table,
                                const Coverage& part) {
  const Timestamp now = backend_.clock.Now();
  access::AccessToken token =
      TARN_TRY(identity_.IssuePass(call.caller, WritePass(*call.catalog, table, part.writable)));
  if (token.text.size() > kMaxPassTokenBytes) {
    return Fail(ErrorCode::kUnsupported,
                "its names and the caller's groups need a token of {} bytes, and the limit is {}",
                token.text.size(), kMaxPassTokenBytes);
  }
  return ForGcs(PrefixFor(call, table, part),
                {.token = std::move(token.text), .expires = now + token.expires_in});
}

Result<Properties> Vendor::SignerConfig(const catalog::Call& call, const Location& folder) {
  const Lender lender = TARN_TRY(LenderFor(call, folder));
  Properties config = SigningConfig(TARN_TRY(lender.Site()));
  config.merge(TARN_TRY(WhereToFind(lender, folder)));
  return config;
}

bool Vendor::HasOwnRights(const catalog::Call& call, const Coverage& part) const {
  using Use = catalog::Registry::Use;
  return std::ranges::all_of(part.folders, [&](const Location& folder) {
    return backend_.registry
        .RequireStorageRights(call.caller, folder, part.writable ? Use::kWrite : Use::kRead)
        .has_value();
  });
}

}  // namespace tarn::vending
