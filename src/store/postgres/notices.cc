#include "store/postgres/notices.h"

#include "store/postgres/schema.h"

namespace tarn::store::postgres {
namespace {

constexpr std::int64_t kKeptNotices = 20'000;

void AddNotice(const Row& row, News& news) {
  switch (row.As<NoticeKind>(2)) {
    case NoticeKind::kNothing:
      return;
    case NoticeKind::kEntry:
      news.entries.push_back({.id = row.As<EntryId>(3), .version = row.Integer(4)});
      return;
    case NoticeKind::kObject:
      news.removed_objects.push_back(row.Text(5));
      return;
    case NoticeKind::kRights:
      news.rights = true;
      return;
    case NoticeKind::kIdentities:
      news.identities = true;
      return;
    case NoticeKind::kCatalogs:
      news.catalogs = true;
      return;
    case NoticeKind::kBuckets:
      news.buckets = true;
      return;
  }
}

}  // namespace

Result<News> NoticeReader::Next() {
  News news;
  TARN_TRY(connection_->Ask([&] { return ReadOn(news); }));
  if (!news.incomplete) return news;
  TARN_TRY(SkipToEnd());
  news.DoubtSettings();
  return news;
}

// Starts at the last notice that was read, whose presence shows that none after it is missing.
Status NoticeReader::ReadOn(News& news) {
  news = {.incomplete = true};
  Position reached;
  std::size_t version = 0;
  const auto on_row = [&](const Row& row) {
    reached = {.id = row.Integer(0), .stamp = row.Integer(1)};
    version = row.As<std::size_t>(6);
    if (reached.id != last_.id) return AddNotice(row, news);
    news.incomplete = reached.stamp != last_.stamp;
  };
  const std::array<Parameter::Value, 1> from = {last_.id};
  TARN_TRY(connection_->Run(
      "SELECT id, stamp, kind, entry, version, uri, (SELECT version FROM store_version) "
      "FROM notices WHERE id >= ?1 AND ?1 > 0 ORDER BY id",
      from, on_row));
  TARN_TRY(RequireKnownVersion(version));
  if (!news.incomplete) last_ = reached;
  return {};
}

Status NoticeReader::SkipToEnd() {
  const auto read = +[](const Row& row) { return Position{row.Integer(0), row.Integer(1)}; };
  last_ = TARN_TRY(connection_->One(read, "SELECT id, stamp FROM notices ORDER BY id DESC LIMIT 1"))
              .value_or(Position());
  return {};
}

Status PruneNotices(Transaction& tx) {
  return tx.Execute("DELETE FROM notices WHERE id < (SELECT max(id) FROM notices) - ?1",
                    kKeptNotices);
}

}  // namespace tarn::store::postgres
