#include "replicas/follower.h"

#include <utility>

#include "base/log.h"

namespace tarn::replicas {

Follower::Follower(const Parts& parts)
    : parts_(parts),
      task_(std::chrono::seconds(1),
            [this, failing = false](const std::stop_token& /*stop*/) mutable {
              const Status caught_up = CatchUp();
              if (!caught_up && !failing) LogError("Not ready: {}", caught_up.error().message);
              if (caught_up && failing) LogInfo("Ready again");
              failing = !caught_up;
            }) {}

Status Follower::CatchUp() {
  Status outcome = Fail(ErrorCode::kInternal, "The check was abandoned");
  callers_.Join("", outcome, [this](std::span<Status* const> batch) {
    const Status followed = Follow();
    for (Status* each : batch) *each = followed;
  });
  return outcome;
}

Status Follower::Follow() {
  store::News news = TARN_TRY(parts_.peers.Poll());
  parts_.entries.Follow(news);
  parts_.buckets.ForgetObjects(news);
  if (std::exchange(behind_, true)) news.DoubtSettings();
  TARN_TRY(Reload(news));
  behind_ = false;
  return {};
}

Status Follower::Reload(const store::News& news) {
  if (news.rights) TARN_TRY(parts_.authorizer.ReloadAll());
  if (news.identities) TARN_TRY(parts_.identity.Refresh());
  if (news.buckets) TARN_TRY(parts_.buckets.buckets().Refresh());
  if (news.catalogs) TARN_TRY(parts_.registry.Refresh());
  return {};
}

}  // namespace tarn::replicas
