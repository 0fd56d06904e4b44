#include "api/iceberg_rest/delegation.h"

#include <chrono>
#include <utility>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "api/door/json.h"
#include "base/text.h"
#include "http/escape.h"
#include "vending/vendor.h"

namespace tarn::api::rest {
namespace {

// Java renews a credential this long before its end. It would renew a shorter one without pause.
constexpr std::chrono::minutes kRenewalLead{5};

vending::Wanted WantedBy(const http::Request& request) {
  vending::Wanted wanted;
  for (const http::HeaderField& field : request.headers) {
    if (!EqualsIgnoringAsciiCase(field.name, "X-Iceberg-Access-Delegation")) continue;
    for (const std::string_view item : Split(field.value, ',')) {
      wanted.credentials |= EqualsIgnoringAsciiCase(Trimmed(item), "vended-credentials");
      wanted.signing |= EqualsIgnoringAsciiCase(Trimmed(item), "remote-signing");
    }
  }
  return wanted;
}

// Relative to the client's own URI for the catalog, which only it knows if a proxy lies between.
// The query lets a client go on while the table is only staged, and after a rename or a drop.
std::string EndpointFor(const Request& request, const vending::TableRef& table,
                        std::string_view operation) {
  const catalog::Catalog& catalog = *request.call.catalog;
  std::string path = fmt::format(
      "v1/{}/namespaces/{}/tables/{}/{}",
      request.exchange.params.Find("prefix") ? catalog.Prefix() : catalog.ResourceName(),
      http::Escape(fmt::to_string(fmt::join(table.name.space, "\x1f"))),
      http::Escape(table.name.name), operation);
  if (table.uuid.empty()) return path;
  return fmt::format("{}?uuid={}&folders={}", path, table.uuid,
                     http::Escape(fmt::to_string(fmt::join(table.folders, "\n"))));
}

vending::TableRef ReadTableRef(const Request& request) {
  const http::Request& head = request.exchange.request;
  vending::TableRef table{.name = request.Entry(), .uuid = head.Query("uuid").value_or("")};
  if (const std::optional<std::string> folders = head.Query("folders")) {
    for (const std::string_view folder : Split(*folders, '\n')) table.folders.emplace_back(folder);
  }
  return table;
}

// Adds to each where its successor is to be had.
boost::json::array ListCredentials(const Request& request, const vending::TableRef& table,
                                   std::vector<vending::Vended>& credentials) {
  boost::json::array list;
  for (vending::Vended& each : credentials) {
    if (each.expires - request.vendor.clock().Now() > kRenewalLead) {
      each.config.emplace(each.refresh_key, EndpointFor(request, table, "credentials"));
    }
    list.push_back({{"prefix", each.prefix}, {"config", tarn::ToJson(each.config)}});
  }
  return list;
}

Result<vending::s3::Request> ReadRequestToSign(JsonObject fields) {
  const std::string provider = TARN_TRY(fields.Or<std::string>("provider", "s3"));
  if (provider != "s3") {
    return Fail(ErrorCode::kUnsupported, "Tarn signs only for s3, not {}", Printable(provider));
  }
  vending::s3::Request request;
  request.method = TARN_TRY(fields.Required<std::string>("method"));
  request.url = TARN_TRY(fields.Required<std::string>("uri"));
  request.body = TARN_TRY(fields.Optional<std::string>("body"));
  const JsonObject headers = TARN_TRY(fields.Required<JsonObject>("headers"));
  for (const auto& [name, values] : headers.raw()) {
    for (std::string& value : TARN_TRY(FromJson<std::vector<std::string>>(values, "A header"))) {
      request.headers.emplace_back(name, std::move(value));
    }
  }
  return request;
}

}  // namespace

bool MayDelegate(const Request& request, const catalog::Metadata& metadata) {
  const vending::Wanted wanted = WantedBy(request.exchange.request);
  return (wanted.credentials || wanted.signing) &&
         vending::MayOffer(*request.call.catalog, metadata);
}

Result<std::string> DelegationFor(const Request& request, const catalog::EntryName& name,
                                  const catalog::Metadata& metadata) {
  if (!MayDelegate(request, metadata)) return "";
  vending::Offer offer = TARN_TRY(
      request.vendor.MakeOffer(request.call, name, metadata, WantedBy(request.exchange.request)));
  if (offer.empty()) return "";

  const vending::TableRef table = vending::RefOf(name, metadata);
  const boost::json::array credentials = ListCredentials(request, table, offer.credentials);
  Properties config = offer.signing.value_or(Properties());
  if (offer.signing) {
    config["s3.signer.endpoint"] = config["signer.endpoint"] = EndpointFor(request, table, "sign");
  }
  // Some clients look only here, and the rest do for a file that is not under the prefix.
  for (vending::Vended& each : offer.credentials) config.merge(each.config);
  std::string members = R"("config":)" + boost::json::serialize(tarn::ToJson(config));
  if (credentials.empty()) return members;
  return members + R"(,"storage-credentials":)" + boost::json::serialize(credentials);
}

Reply LoadCredentials(const Request& request) {
  vending::TableRef table = ReadTableRef(request);
  if (table.uuid.empty()) {
    const catalog::EntryPtr entry =
        TARN_TRY(request.metastore.entries().Load(request.call, EntryKind::kTable, table.name));
    table = vending::RefOf(table.name, entry->metadata);
  }
  std::vector<vending::Vended> all = TARN_TRY(request.vendor.Credentials(request.call, table));
  http::Response reply = JsonReply({{"storage-credentials", ListCredentials(request, table, all)}});
  reply.headers.emplace_back("Cache-Control", "no-store");
  return reply;
}

Reply SignRequest(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const vending::s3::Request asked = TARN_TRY(ReadRequestToSign(body.fields()));
  const vending::Signature signature =
      TARN_TRY(request.vendor.Sign(request.call, ReadTableRef(request), asked));
  boost::json::object headers;
  for (const auto& [name, value] : signature.headers) {
    headers[name].emplace_array().emplace_back(value);
  }
  http::Response reply = JsonReply({{"uri", asked.url}, {"headers", std::move(headers)}});
  reply.headers.emplace_back("Cache-Control", signature.reusable ? "private" : "no-cache");
  return reply;
}

}  // namespace tarn::api::rest
