#include "cli/access_values.h"

#include <map>
#include <string>

#include "base/text.h"
#include "cli/values.h"

namespace tarn::cli {

Result<std::chrono::seconds> ParseTokenLifetime(std::string_view text) {
  const auto exact = TARN_TRY(ParseDuration(text));
  const auto seconds = std::chrono::floor<std::chrono::seconds>(exact);
  if (seconds != exact || seconds.count() == 0 || seconds > access::kMaxTokenLifetime) {
    return Invalid("A token lasts a whole number of seconds, from 1s to {}h",
                   std::chrono::floor<std::chrono::hours>(access::kMaxTokenLifetime).count());
  }
  return seconds;
}

Result<std::chrono::milliseconds> ParseAuditRetention(std::string_view text) {
  const auto retention = TARN_TRY(ParseDuration(text));
  if (retention < kMinAuditRetention) {
    return Invalid("The audit log is kept for at least {}h", kMinAuditRetention.count());
  }
  return retention;
}

Result<access::OidcProvider> ParseOidcProvider(std::string_view text) {
  access::OidcProvider provider;
  std::map<std::string_view, std::string*> unset{{"issuer", &provider.issuer},
                                                 {"audience", &provider.audience},
                                                 {"principal-claim", &provider.principal_claim},
                                                 {"groups-claim", &provider.groups_claim}};
  for (const std::string_view word : Split(text, ' ')) {
    if (word.empty()) continue;
    const std::string_view key = word.substr(0, word.find('='));
    const auto field = unset.extract(key);
    if (field.empty()) {  // The value is not repeated: it may be a client's secret.
      return Invalid(
          "Unexpected '{}'; give issuer=, audience=, principal-claim= and groups-claim= at most "
          "once each",
          Printable(key));
    }
    if (word.size() <= key.size() + 1) return Invalid("{} has no value", key);
    *field.mapped() = word.substr(key.size() + 1);
  }
  if (provider.issuer.empty() || provider.audience.empty()) {
    return Invalid("A provider needs issuer=URL and audience=AUDIENCE, with a space between");
  }
  return provider;
}

}  // namespace tarn::cli
