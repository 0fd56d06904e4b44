#include "iceberg/view_commit.h"

#include <set>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "iceberg/view_draft.h"

namespace tarn::iceberg {
namespace {

constexpr std::string_view kDropDialectProperty = "replace.drop-dialect.allowed";

Status CheckRequirement(const AssertViewUuid& required, const ViewMetadata& view) {
  if (EqualsIgnoringAsciiCase(required.uuid, view.uuid)) return {};
  return Fail(ErrorCode::kCommitConflict,
              "Requirement failed: view UUID does not match: expected {} != {}", view.uuid,
              required.uuid);
}

Status CheckDialectsAreKept(const ViewMetadata& base, const ViewMetadata& next) {
  const auto allowed = FindProperty(next.properties, kDropDialectProperty);
  if (EqualsIgnoringAsciiCase(allowed.value_or(""), "true")) return {};
  const std::multiset<std::string> kept = Dialects(CurrentVersion(next));
  for (const std::string& dialect : Dialects(CurrentVersion(base))) {
    if (!kept.contains(dialect)) {
      return Invalid("Cannot replace view due to loss of view dialects ({}=false): {}",
                     kDropDialectProperty, dialect);
    }
  }
  return {};
}

}  // namespace

Result<std::optional<ViewMetadata>> Apply(const ViewMetadata& base, const ViewCommit& commit,
                                          Timestamp now) {
  for (const ViewRequirement& requirement : commit.requirements) {
    TARN_TRY(
        std::visit([&](const auto& held) { return CheckRequirement(held, base); }, requirement));
  }
  ViewDraft draft(base, now);
  const bool changed = TARN_TRY(draft.ApplyAll(commit.updates));
  if (!changed) return std::nullopt;
  ViewMetadata next = TARN_TRY(std::move(draft).Finish());
  TARN_TRY(CheckDialectsAreKept(base, next));
  return next;
}

}  // namespace tarn::iceberg
