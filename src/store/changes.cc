#include "store/changes.h"

#include <algorithm>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "base/text.h"
#include "store/marks.h"

namespace tarn::store {
namespace {

constexpr std::string_view kHorizonMark = "change horizon";

// Each subject is an array: its levels, its name, its namespaces' ids and its own.
std::string SubjectsColumn(const std::vector<ChangeSubject>& subjects) {
  if (subjects.empty()) return "";
  boost::json::array all;
  for (const auto& [space, name, namespace_ids, entry] : subjects) {
    boost::json::array ids;
    for (const NamespaceId id : namespace_ids) ids.emplace_back(std::to_underlying(id));
    all.emplace_back(boost::json::array{
        boost::json::value_from(space), boost::json::value_from(name), std::move(ids),
        boost::json::value_from(entry.transform(std::to_underlying<EntryId>))});
  }
  return boost::json::serialize(all);
}

std::vector<ChangeSubject> ReadSubjectsColumn(const std::string& column) {
  std::vector<ChangeSubject> subjects;
  if (column.empty()) return subjects;
  const boost::json::value all = boost::json::parse(column);
  for (const boost::json::value& each : all.as_array()) {
    ChangeSubject& subject = subjects.emplace_back();
    subject.space = boost::json::value_to<std::vector<std::string>>(each.at(0));
    if (!each.at(1).is_null()) subject.name.emplace(each.at(1).as_string());
    for (const boost::json::value& id : each.at(2).as_array()) {
      subject.namespace_ids.push_back(NamespaceId{id.as_int64()});
    }
    if (!each.at(3).is_null()) subject.entry = EntryId{each.at(3).as_int64()};
  }
  return subjects;
}

ChangeRecord ReadChange(const Row& row) {
  return {.at = row.Time(0),
          .principal = row.Text(1),
          .project = row.Text(2),
          .action = row.Text(3),
          .resource = row.Text(4),
          .detail = row.Text(5),
          .denied = row.As<bool>(6),
          .id = row.Integer(7),
          .subjects = ReadSubjectsColumn(row.Text(8))};
}

std::string SelectChanges(std::string_view condition) {
  return fmt::format(
      "SELECT at_ms, principal, project, action, resource, detail, denied, id, subjects FROM "
      "changes WHERE {}",
      condition);
}

}  // namespace

Status AppendChange(Transaction& tx, const ChangeRecord& change) {
  return tx.Execute(
      "INSERT INTO changes (at_ms, principal, project, action, resource, detail, fingerprint, "
      "denied, subjects) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
      change.at, change.principal, change.project, change.action, change.resource, change.detail,
      change.fingerprint, change.denied, SubjectsColumn(change.subjects));
}

Result<std::optional<ChangeRecord>> FindChange(Transaction& tx, std::string_view fingerprint) {
  return tx.One(ReadChange, SelectChanges("fingerprint = ?1 ORDER BY id DESC LIMIT 1"),
                fingerprint);
}

Result<std::vector<ChangeRecord>> ListChanges(Transaction& tx, const ChangeQuery& query) {
  const std::string condition =
      fmt::format("id {} ?1 AND (project = ?2 OR ?2 IS NULL) ORDER BY id {} LIMIT ?3",
                  query.newest_first ? '<' : '>', query.newest_first ? "DESC" : "ASC");
  const std::int64_t start = query.newest_first && query.after == 0 ? INT64_MAX : query.after;
  return tx.All(ReadChange, SelectChanges(condition), start, query.project, query.limit);
}

Result<std::int64_t> LatestChange(Transaction& tx) {
  return TARN_TRY(tx.One(FirstInteger, "SELECT max(id) FROM changes")).value_or(0);
}

Result<std::int64_t> ChangeHorizon(Transaction& tx) {
  return TARN_TRY(FindMark(tx, kHorizonMark))
      .and_then([](const std::string& id) { return ParseInteger<std::int64_t>(id); })
      .value_or(0);
}

Status SetChangeHorizon(Transaction& tx, std::int64_t id) {
  return PutMark(tx, kHorizonMark, std::to_string(std::max(id, TARN_TRY(ChangeHorizon(tx)))));
}

Result<std::optional<std::int64_t>> FindDenialBehind(Transaction& tx, std::int64_t count) {
  return tx.One(FirstInteger,
                "SELECT id FROM changes WHERE denied = 1 ORDER BY id DESC LIMIT 1 OFFSET ?1",
                count);
}

Result<std::int64_t> PruneDenials(Transaction& tx, std::int64_t last, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM changes WHERE id IN (SELECT id FROM changes WHERE denied = 1 AND id <= ?1 LIMIT "
      "?2)",
      last, limit);
}

Result<std::int64_t> PruneChanges(Transaction& tx, Timestamp cutoff, std::int64_t limit) {
  const std::vector<std::int64_t> ids = TARN_TRY(
      tx.All(FirstInteger,
             "DELETE FROM changes WHERE id IN (SELECT id FROM changes ORDER BY id LIMIT ?2) "
             "AND at_ms < ?1 RETURNING id",
             cutoff, limit));
  if (!ids.empty()) TARN_TRY(SetChangeHorizon(tx, std::ranges::max(ids)));
  return std::ssize(ids);
}

}  // namespace tarn::store
