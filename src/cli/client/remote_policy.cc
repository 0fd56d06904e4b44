#include "cli/client/remote_policy.h"

#include <utility>

#include "cli/client/admin_paths.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// Each conflict means that another writer finished, so this many can run at once.
constexpr int kMaxPolicyAttempts = 64;

Result<access::Binding> ReadBinding(const json::value& value) {
  access::Binding binding;
  binding.role = TARN_TRY(Field<std::string>(value, "role"));
  binding.members = TARN_TRY(Field<std::vector<std::string>>(value, "members"));
  return binding;
}

}  // namespace

RemotePolicy::RemotePolicy(const PolicyTarget& target, AdminClient& client) : client_(client) {
  resource_ = DescribeTarget(target, client);
  stem_ = target.name.empty() ? ProjectPath(target.project, client) + ":"
                              : TargetPath(target, client) + "/";
}

Result<access::Policy> RemotePolicy::Read() const {
  const json::value reply = TARN_TRY(client_.Call("POST", stem_ + "getIamPolicy", json::object()));
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(reply, "the policy"));
  const JsonArray bindings = TARN_TRY(object.Or<JsonArray>("bindings"));
  access::Policy policy;
  policy.bindings = TARN_TRY(ReadEach(bindings, ReadBinding));
  policy.etag = TARN_TRY(object.Required<std::string>("etag"));
  return policy;
}

Status RemotePolicy::Write(const access::Policy& policy) const {
  json::array bindings;
  for (const auto& [role, members] : policy.bindings) {
    bindings.emplace_back(json::object{{"role", role}, {"members", ToJson(members)}});
  }
  json::object body;
  body["policy"] = json::object{{"bindings", std::move(bindings)}, {"etag", policy.etag}};
  TARN_TRY(client_.Call("POST", stem_ + "setIamPolicy", body));
  return {};
}

Result<bool> RemotePolicy::Change(const std::function<bool(access::Policy&)>& edit) const {
  for (int attempt = 1;; ++attempt) {
    access::Policy policy = TARN_TRY(Read());
    if (!edit(policy)) return false;
    const Status written = Write(policy);
    if (attempt == kMaxPolicyAttempts || !FailedWith(written, ErrorCode::kCommitConflict)) {
      return written.transform([] { return true; });
    }
  }
}

}  // namespace tarn::cli
