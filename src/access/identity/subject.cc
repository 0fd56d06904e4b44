#include "access/identity/subject.h"

#include "base/text.h"

namespace tarn::access {

std::optional<std::string> PrincipalName(std::string_view text) {
  if (text.empty() || text.size() > kMaxPrincipalBytes || !IsPrintable(text)) return std::nullopt;
  return LowerCaseAscii(text);
}

}  // namespace tarn::access
