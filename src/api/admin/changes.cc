#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/errors.h"
#include "api/door/json.h"
#include "catalog/feed.h"

namespace tarn::api::admin {
namespace {

constexpr int kGone = 410;

boost::json::object NameJson(const store::ChangeSubject& subject) {
  boost::json::object json{{"namespace", ToJson(subject.space)}};
  if (subject.name) json["name"] = *subject.name;
  return json;
}

boost::json::object ChangeJson(const store::ChangeRecord& change) {
  boost::json::object json = NameJson(change.subjects.front());
  json["cursor"] = change.id;
  json["time"] = FormatTimestamp(change.at);
  json["action"] = change.action;
  json["catalog"] = change.resource.substr(0, change.resource.find('/'));
  if (change.subjects.size() > 1) {
    json["to"] = NameJson(change.subjects.back());
  } else if (!change.detail.empty()) {
    json["metadata-location"] = change.detail;
  }
  return json;
}

Reply ReadChanges(const catalog::Backend& backend, const Exchange& exchange) {
  catalog::FeedRequest request{.after = TARN_TRY(ReadCount(exchange.request, "after"))};
  request.limit = TARN_TRY(ReadCount(exchange.request, "limit")).value_or(request.limit);
  Result<catalog::FeedPage> read = catalog::ReadFeed(backend, exchange.caller, request);
  if (FailedWith(read, ErrorCode::kPreconditionFailed)) {
    return IcebergError(kGone, read.error().message);
  }
  const catalog::FeedPage page = TARN_TRY(std::move(read));
  boost::json::array changes;
  for (const store::ChangeRecord& change : page.changes) changes.push_back(ChangeJson(change));
  return JsonReply({{"changes", std::move(changes)}, {"next", page.next}, {"latest", page.latest}});
}

}  // namespace

Route ChangesRoute(const catalog::Backend& backend) {
  return AdminRoute("GET", "/changes", ReadChanges, backend, Audience::kSignedIn);
}

}  // namespace tarn::api::admin
