#include "vending/pass.h"

#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/object.h"
#include "base/json/parse.h"

namespace tarn::vending {
namespace {

Result<storage::Coverage> Redeem(const catalog::Backend& backend, store::Transaction& tx,
                                 const access::Principal& bearer) {
  const boost::json::value json = TARN_TRY(ParseJson(bearer.pass));
  const JsonObject pass = TARN_TRY(FromJson<JsonObject>(json, "A pass"));
  TableRef table;
  table.name.space = TARN_TRY(pass.Required<catalog::NamespaceName>("namespace"));
  table.name.name = TARN_TRY(pass.Required<std::string>("table"));
  table.uuid = TARN_TRY(pass.Required<std::string>("uuid"));
  table.folders = TARN_TRY(pass.Required<std::vector<std::string>>("folders"));
  const auto id = static_cast<store::CatalogId>(TARN_TRY(pass.Required<std::int64_t>("catalog")));
  const catalog::Call call{.catalog = TARN_TRY(backend.registry.Find(id)),
                           .caller = {.email = bearer.email, .groups = bearer.groups}};
  storage::Coverage coverage = TARN_TRY(RightsTo(backend, tx, call, table)).coverage;
  if (!TARN_TRY(pass.Required<bool>("writable"))) coverage.writable = false;
  return coverage;
}

}  // namespace

std::string WritePass(const catalog::Catalog& catalog, const TableRef& table, bool writable) {
  return boost::json::serialize(boost::json::object{{"catalog", std::to_underlying(catalog.id)},
                                                    {"namespace", ToJson(table.name.space)},
                                                    {"table", table.name.name},
                                                    {"uuid", table.uuid},
                                                    {"folders", ToJson(table.folders)},
                                                    {"writable", writable}});
}

Result<storage::Coverage> RedeemPass(const catalog::Backend& backend, store::Transaction& tx,
                                     const access::Principal& bearer) {
  Result<storage::Coverage> coverage = Redeem(backend, tx, bearer);
  if (coverage || !IsRefusal(coverage.error().code)) return coverage;
  // To a bucket's client, a 404 would say that the object is missing.
  return Fail(ErrorCode::kForbidden, "The vended token no longer covers anything: {}",
              coverage.error().message);
}

}  // namespace tarn::vending
