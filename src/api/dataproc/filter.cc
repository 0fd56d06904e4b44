#include "api/dataproc/filter.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.h"

namespace tarn::api::dataproc {
namespace {

constexpr std::size_t kMaxFilterBytes = 4096;
constexpr std::string_view kLabelPrefix = "labels.";
constexpr std::string_view kEndsOfWords = " \t\n\v\f\r=!:<>()";

// Takes a word, or a text in quotes, from the start of `rest`. Empty if there is neither.
std::string_view TakeWord(std::string_view& rest) {
  rest = Trimmed(rest);
  const bool quoted = rest.starts_with('"') || rest.starts_with('\'');
  const std::size_t end =
      quoted ? rest.find(rest.front(), 1) : std::min(rest.find_first_of(kEndsOfWords), rest.size());
  if (end == std::string_view::npos) return {};
  const std::string_view word = quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
  rest = Trimmed(rest.substr(quoted ? end + 1 : end));
  return word;
}

}  // namespace

Result<Filter> Filter::Parse(std::string_view text, const std::vector<std::string_view>& fields) {
  if (text.size() > kMaxFilterBytes)
    return Invalid("A filter has at most {} bytes", kMaxFilterBytes);
  Filter filter;
  for (std::string_view rest = Trimmed(text); !rest.empty();) {
    std::string_view field = TakeWord(rest);
    if (field == "AND" && !filter.terms_.empty()) field = TakeWord(rest);
    const bool negated = rest.starts_with("!=");
    const bool compares = negated || rest.starts_with('=') || rest.starts_with(':');
    if (compares) rest.remove_prefix(negated ? 2 : 1);
    const std::string_view value = TakeWord(rest);
    if (!compares || value.empty() ||
        !(field.starts_with(kLabelPrefix) || std::ranges::contains(fields, field))) {
      return Invalid(
          "A filter is FIELD = VALUE or FIELD != VALUE, joined by AND. The fields are {} and "
          "labels.KEY",
          fmt::join(fields, ", "));
    }
    filter.terms_.push_back({std::string(field), negated, std::string(value)});
  }
  return filter;
}

bool Filter::Accepts(const Facts& facts) const {
  return std::ranges::all_of(terms_, [&](const Term& term) {
    const auto matches = [&](const auto& fact) {
      return term.value == "*" || fact.second == term.value;
    };
    const auto any = [&](const auto& range) {
      return std::any_of(range.first, range.second, matches);
    };
    const bool holds = term.field.starts_with(kLabelPrefix)
                           ? any(facts.labels.equal_range(term.field.substr(kLabelPrefix.size())))
                           : any(facts.fields.equal_range(term.field));
    return holds != term.negated;
  });
}

}  // namespace tarn::api::dataproc
