#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "store/peers.h"
#include "store/postgres/connection.h"

namespace tarn::store::postgres {

// Reads the notices of changes, in order of commit. For one thread at a time.
class NoticeReader {
 public:
  explicit NoticeReader(std::unique_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  // In one round trip. The first news is incomplete, and so is any after notices have been pruned
  // unread, or the database has gone back in time.
  Result<News> Next();

 private:
  struct Position {
    std::int64_t id = 0;
    std::int64_t stamp = 0;  // Tells apart notices to which two databases gave one id.
  };

  Status ReadOn(News& news);
  Status SkipToEnd();

  std::unique_ptr<Connection> connection_;
  Position last_;
};

// Keeps the newest few thousand.
Status PruneNotices(Transaction& tx);

}  // namespace tarn::store::postgres
