#include "access/member.h"

#include "base/text.h"
#include "store/accounts.h"

namespace tarn::access {
namespace {

constexpr std::size_t kMaxMemberBytes = 512;
constexpr std::string_view kEveryone = "allAuthenticatedUsers";

}  // namespace

Result<std::string> NormalizeMember(std::string_view member) {
  if (member == kEveryone) return std::string(member);
  const std::size_t colon = member.find(':');
  const std::string_view kind = member.substr(0, colon);
  const bool known =
      kind == "user" || kind == "serviceAccount" || kind == "group" || kind == "domain";
  if (!known || colon >= member.size() - 1 || member.size() > kMaxMemberBytes ||
      !IsPrintable(member)) {
    return Invalid(
        "Invalid member `{}`: use user:EMAIL, serviceAccount:EMAIL, group:NAME, domain:DOMAIN or "
        "{}",
        member.substr(0, kMaxMemberBytes), kEveryone);
  }
  const Principal named{.email = LowerCaseAscii(member.substr(colon + 1))};
  std::string normal = fmt::format("{}:{}", kind, named.email);
  if ((kind == "user" || kind == "serviceAccount") && normal != named.Member()) {
    return Invalid("Invalid member `{}`: that name is written {}", member, named.Member());
  }
  return normal;
}

Status RequireAccountExists(store::Transaction& tx, std::string_view member) {
  if (!member.starts_with("serviceAccount:")) return {};
  const std::string_view email = member.substr(member.find(':') + 1);
  if (TARN_TRY(store::FindAccount(tx, email))) return {};
  return Invalid("Service account {} does not exist", email);
}

std::optional<std::string_view> ProjectOfAccount(std::string_view email) {
  if (!email.contains('@') || !email.ends_with(kServiceAccountSuffix)) return std::nullopt;
  email.remove_suffix(kServiceAccountSuffix.size());
  return email.substr(email.find('@') + 1);
}

std::vector<std::string> MembersOf(const Principal& caller) {
  std::vector<std::string> members = {caller.Member(), std::string(kEveryone)};
  if (const std::size_t at = caller.email.rfind('@'); at != std::string::npos) {
    members.push_back("domain:" + caller.email.substr(at + 1));
  }
  for (const std::string& group : caller.groups) members.push_back("group:" + group);
  return members;
}

}  // namespace tarn::access
