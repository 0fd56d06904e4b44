#include "operations/backups.h"

#include "api/admin/admin_route.h"
#include "api/admin/routes.h"

namespace tarn::api::admin {
namespace {

class BackupSource final : public http::BodySource {
 public:
  explicit BackupSource(storage::Descriptor file) : file_(std::move(file)) {}

  Result<std::size_t> Read(std::span<char> room) override {
    return TARN_TRY(file_.Read(room.size(), "the backup")).copy(room.data(), room.size());
  }

 private:
  storage::Descriptor file_;
};

Reply MakeBackup(operations::Backups& backups, const Exchange& exchange) {
  operations::Backup backup = TARN_TRY(backups.Make(exchange.caller));
  return http::Response{
      .headers = {{"Content-Type", "application/vnd.sqlite3"}, {"Cache-Control", "no-store"}},
      .stream =
          http::StreamedBody{backup.bytes, std::make_shared<BackupSource>(std::move(backup.file))}};
}

}  // namespace

Route BackupRoute(operations::Backups& backups) {
  return AdminRoute("POST", "/backups", MakeBackup, backups);
}

}  // namespace tarn::api::admin
