#include "cli/settings/access_values.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/text.h"
#include "cli/settings/values.h"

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

Result<access::OidcProvider> ParseOidcProvider(std::string_view text,
                                               const std::filesystem::path& base) {
  access::OidcProvider provider;
  std::string console = "false";
  std::string secret_file;
  std::map<std::string_view, std::string*> unset{{"issuer", &provider.issuer},
                                                 {"audience", &provider.audience},
                                                 {"principal-claim", &provider.principal_claim},
                                                 {"groups-claim", &provider.groups_claim},
                                                 {"console", &console},
                                                 {"scope", &provider.scope},
                                                 {"client-secret-file", &secret_file}};
  for (const std::string_view word : Split(text, ' ')) {
    if (word.empty()) continue;
    const std::string_view key = word.substr(0, word.find('='));
    const auto field = unset.extract(key);
    if (field.empty()) {  // The value is not repeated: it may be a client's secret.
      return Invalid(
          "Unexpected '{}'; give issuer=, audience=, principal-claim=, groups-claim=, console=, "
          "scope= and client-secret-file= at most once each",
          Printable(key));
    }
    if (word.size() <= key.size() + 1) return Invalid("{} has no value", key);
    *field.mapped() = word.substr(key.size() + 1);
  }
  if (provider.issuer.empty() || provider.audience.empty()) {
    return Invalid("A provider needs issuer=URL and audience=AUDIENCE, with a space between");
  }
  provider.console = TARN_TRY(ParseBoolean(console));
  std::ranges::replace(provider.scope, '+', ' ');
  if (!secret_file.empty()) provider.client_secret = TARN_TRY(ReadValueFile(secret_file, base));
  return provider;
}

}  // namespace tarn::cli
