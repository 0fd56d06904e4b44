#include "maintenance/rules.h"

#include <algorithm>
#include <array>
#include <variant>

#include "base/text.h"

namespace tarn::maintenance {
namespace {

struct Setting {
  std::string_view key;
  std::variant<Duration Rules::*, std::int64_t Rules::*> member;
  std::int64_t least = 0;
  std::string_view table_property;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"interval-ms", &Rules::interval, 1000},
    {"min-files", &Rules::min_files, 2},
    {"budget-bytes", &Rules::budget_bytes, 1},
    {"snapshot-age-ms", &Rules::snapshot_age, 0, "history.expire.max-snapshot-age-ms"},
    {"keep-snapshots", &Rules::keep_snapshots, 1, "history.expire.min-snapshots-to-keep"},
    {"ref-age-ms", &Rules::ref_age, 0, "history.expire.max-ref-age-ms"},
    {"writer-age-ms", &Rules::writer_age, 0},
    {"orphan-age-ms", &Rules::orphan_age, 0},
});

Status SetRule(Rules& rules, const Setting& setting, std::string_view name, std::string_view text) {
  const auto number = ParseInteger<std::int64_t>(Trimmed(text));
  if (!number || *number < setting.least) {
    return Invalid("{} must be a whole number from {}, not '{}'", name, setting.least,
                   Printable(text));
  }
  std::visit([&]<class T>(T Rules::* member) { rules.*member = T(*number); }, setting.member);
  return {};
}

}  // namespace

Result<Rules> Rules::With(const Properties& settings) const {
  Rules rules = *this;
  for (const auto& [key, text] : settings) {
    const auto* setting = std::ranges::find(kSettings, key, &Setting::key);
    if (setting == kSettings.end()) return Invalid("Upkeep has no setting {}", Printable(key));
    TARN_TRY(SetRule(rules, *setting, key, text));
  }
  return rules;
}

Result<Rules> Rules::WithRetentionOf(const Properties& table) const {
  Rules rules = *this;
  for (const Setting& setting : kSettings) {
    const auto text = FindProperty(table, setting.table_property);
    if (!text || setting.table_property.empty()) continue;
    TARN_TRY(SetRule(rules, setting, setting.table_property, *text));
  }
  return rules;
}

Rules Rules::Thorough() const {
  Rules rules = *this;
  rules.thorough = true;
  rules.min_files = 2;
  rules.budget_bytes = INT64_MAX;
  return rules;
}

}  // namespace tarn::maintenance
