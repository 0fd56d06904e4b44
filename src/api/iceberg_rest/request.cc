#include "api/iceberg_rest/request.h"

#include "api/door/fingerprint.h"
#include "api/door/google.h"
#include "base/text.h"

namespace tarn::api::rest {
namespace {

constexpr std::size_t kMaxIdempotencyKeyBytes = 255;

}  // namespace

catalog::NamespaceName Request::Namespace() const { return NamespaceIn(exchange); }

catalog::EntryName Request::Entry() const {
  return {.space = Namespace(),
          .name = std::string(exchange.params[kind == EntryKind::kTable ? "table" : "view"])};
}

Result<bool> Request::Flag(std::string_view name) const { return ReadFlag(exchange.request, name); }

Result<catalog::Call> ReadCall(const catalog::Registry& registry, const Exchange& exchange) {
  const http::PathParams& params = exchange.params;
  const std::optional<std::string_view> prefix = params.Find("prefix");
  catalog::CatalogPtr catalog = TARN_TRY(
      prefix ? registry.Find(*prefix) : registry.Find(params["project"], params["catalog"]));
  catalog::Call call{.catalog = std::move(catalog), .caller = exchange.caller};
  const http::Request& request = exchange.request;
  if (request.method == "GET" || request.method == "HEAD") return call;

  call.fingerprint = Fingerprint(request);
  if (const auto key = request.Header("Idempotency-Key")) {
    if (key->empty() || key->size() > kMaxIdempotencyKeyBytes || !IsPrintable(*key)) {
      return Invalid("Idempotency-Key must be from 1 to {} bytes of text, such as a UUID",
                     kMaxIdempotencyKeyBytes);
    }
    call.idempotency_key = *key;
  }
  return call;
}

Result<catalog::EntryName> ReadIdentifier(JsonObject parent, std::string_view key) {
  const JsonObject identifier = TARN_TRY(parent.Required<JsonObject>(key));
  catalog::EntryName name;
  name.space = TARN_TRY(identifier.Required<catalog::NamespaceName>("namespace"));
  name.name = TARN_TRY(identifier.Required<std::string>("name"));
  TARN_TRY(catalog::ValidateName(name));
  return name;
}

}  // namespace tarn::api::rest
