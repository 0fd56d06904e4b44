#include "api/gcs/request.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/crypto.h"
#include "base/text.h"
#include "buckets/listing.h"

namespace tarn::api::gcs {
namespace {

struct Lack {
  std::string_view option;
  std::string_view feature;
  std::string_view harmless;  // A value that asks for nothing.
};

// gcsfs sends these two ACLs unasked. They describe what the project's roles do anyway.
constexpr auto kLackedParameters = std::to_array<Lack>({
    {"predefinedAcl", "ACLs", "projectPrivate"},
    {"predefinedDefaultObjectAcl", "ACLs", "bucketOwnerFullControl"},
    {"destinationPredefinedAcl", "ACLs"},
    {"kmsKeyName", "encryption keys"},
    {"destinationKmsKeyName", "encryption keys"},
    {"enableObjectRetention", "retention", "false"},
    {"softDeleted", "soft deletion", "false"},
    {"restoreToken", "soft deletion"},
    {"filter", "object contexts"},
    {"matchGlob", "listing by glob"},
});

constexpr auto kLackedHeaders = std::to_array<Lack>({
    {"x-goog-encryption-key", "encryption keys"},
    {"x-goog-copy-source-encryption-key", "encryption keys"},
});

std::unexpected<Error> Lacking(const Lack& lack) {
  return Fail(ErrorCode::kUnsupported, "Tarn does not support {} ({})", lack.feature, lack.option);
}

// Never negative. Empty if the parameter is absent or empty.
Result<std::optional<std::int64_t>> NumberParameter(const http::Request& request,
                                                    std::string_view parameter) {
  const std::string text = request.Query(parameter).value_or("");
  if (text.empty()) return std::nullopt;
  const auto number = ParseInteger<std::int64_t>(text);
  if (number >= 0) return number;
  return Invalid("{} must be a whole number, not `{}`", parameter, Printable(text));
}

// `stem` is `if` or `ifSource`.
Result<buckets::Conditions> ConditionsNamed(const http::Request& request, std::string_view stem) {
  const auto read = [&](std::string_view name) {
    return NumberParameter(request, fmt::format("{}{}", stem, name));
  };
  buckets::Conditions conditions;
  conditions.generation = TARN_TRY(read("GenerationMatch"));
  conditions.not_generation = TARN_TRY(read("GenerationNotMatch"));
  conditions.metageneration = TARN_TRY(read("MetagenerationMatch"));
  conditions.not_metageneration = TARN_TRY(read("MetagenerationNotMatch"));
  return conditions;
}

Status AddEtag(buckets::Conditions& conditions, std::string_view etag) {
  if (etag.size() > 1 && etag.starts_with('"')) etag = etag.substr(1, etag.size() - 2);
  const std::vector<std::string_view> numbers = Split(etag, '-');
  const auto generation = ParseInteger<std::int64_t>(numbers.front());
  const auto metageneration = ParseInteger<std::int64_t>(numbers.back());
  if (numbers.size() != 2 || !generation || !metageneration ||
      (conditions.generation && conditions.generation != generation) ||
      (conditions.metageneration && conditions.metageneration != metageneration)) {
    return Fail(ErrorCode::kPreconditionFailed, "If-Match does not name the current etag");
  }
  conditions.generation = generation;
  conditions.metageneration = metageneration;
  return {};
}

buckets::ObjectName ObjectOfPath(const Exchange& exchange) {
  return {.bucket = std::string(exchange.params["bucket"]),
          .name = std::string(exchange.params["object"])};
}

}  // namespace

Status RefuseUnsupportedOptions(const http::Request& request) {
  for (const Lack& lack : kLackedParameters) {
    const std::string value = request.Query(lack.option).value_or("");
    if (!value.empty() && !EqualsIgnoringAsciiCase(value, lack.harmless)) return Lacking(lack);
  }
  for (const Lack& lack : kLackedHeaders) {
    if (request.Header(lack.option)) return Lacking(lack);
  }
  if (request.method != "GET" && request.Header("If-None-Match")) {
    return Lacking({.option = "use ifGenerationMatch", .feature = "If-None-Match on a change"});
  }
  return {};
}

bool IsTrue(const http::Request& request, std::string_view parameter) {
  return EqualsIgnoringAsciiCase(request.Query(parameter).value_or(""), "true");
}

Result<std::string> RequiredParameter(const http::Request& request, std::string_view parameter) {
  std::string value = request.Query(parameter).value_or("");
  if (value.empty()) return Invalid("Required parameter: {}", parameter);
  return value;
}

Result<std::string> PageStart(const http::Request& request) {
  std::optional<std::string> start = Unhex(request.Query("pageToken").value_or(""));
  if (!start) return Invalid("pageToken is not one that this server gave");
  return *std::move(start);
}

Result<std::size_t> PageSize(const http::Request& request) {
  const auto size =
      static_cast<std::size_t>(TARN_TRY(NumberParameter(request, "maxResults")).value_or(0));
  return size == 0 ? buckets::kMaxListingSize : std::min(size, buckets::kMaxListingSize);
}

Result<buckets::Conditions> ConditionsOf(const http::Request& request) {
  buckets::Conditions conditions = TARN_TRY(ConditionsNamed(request, "if"));
  const std::optional<std::string_view> etag = request.Header("If-Match");
  if (etag == "*") {
    conditions.not_generation = conditions.not_generation.value_or(0);
  } else if (etag) {
    TARN_TRY(AddEtag(conditions, *etag));
  }
  return conditions;
}

Result<buckets::Selector> SelectorOf(const Exchange& exchange) {
  buckets::Selector selector{.id = ObjectOfPath(exchange)};
  selector.generation = TARN_TRY(NumberParameter(exchange.request, "generation"));
  selector.conditions = TARN_TRY(ConditionsOf(exchange.request));
  return selector;
}

Result<buckets::Selector> ReadingSelectorOf(const Exchange& exchange) {
  buckets::Selector selector = TARN_TRY(SelectorOf(exchange));
  selector.conditions.not_generation.reset();
  selector.conditions.not_metageneration.reset();
  return selector;
}

bool IsUnchanged(const http::Request& request, const buckets::ObjectRecord& object) {
  const auto names = [&](std::string_view parameter, std::int64_t number) {
    return NumberParameter(request, parameter).value_or(std::nullopt) == number;
  };
  const std::string etag = Etag(object.generation, object.metageneration);
  const std::string_view known = request.Header("If-None-Match").value_or("");
  return names("ifGenerationNotMatch", object.generation) ||
         names("ifMetagenerationNotMatch", object.metageneration) || known == "*" ||
         known == etag || known.contains('"' + etag + '"');
}

Result<buckets::Selector> SourceOf(const Exchange& exchange) {
  buckets::Selector source{.id = ObjectOfPath(exchange)};
  source.generation = TARN_TRY(NumberParameter(exchange.request, "sourceGeneration"));
  source.conditions = TARN_TRY(ConditionsNamed(exchange.request, "ifSource"));
  return source;
}

std::string Etag(std::int64_t generation, std::int64_t metageneration) {
  return fmt::format("{}-{}", generation, metageneration);
}

}  // namespace tarn::api::gcs
