#include "access/groups.h"

#include "access/member.h"
#include "store/changes.h"
#include "store/groups.h"

namespace tarn::access {

Result<std::map<std::string, std::vector<std::string>>> Groups::List(
    const Principal& caller) const {
  TARN_TRY(RequireAdministrator(caller));
  std::map<std::string, std::vector<std::string>> groups;
  for (store::MembershipRecord& each : TARN_TRY(store_.Read(&store::ListMemberships))) {
    groups[each.group].push_back(std::move(each.member));
  }
  return groups;
}

template <class Work>
Status Groups::Change(const Principal& caller, std::string_view group, std::string_view member,
                      std::string_view action, const Work& work) {
  TARN_TRY(RequireAdministrator(caller));
  const std::string group_member = TARN_TRY(NormalizeMember(fmt::format("group:{}", group)));
  store::MembershipRecord membership{.group = group_member.substr(group_member.find(':') + 1)};
  membership.member = TARN_TRY(NormalizeMember(member));
  if (!member.starts_with("user:") && !member.starts_with("serviceAccount:")) {
    return Invalid("A group holds only users and service accounts, not {}", member);
  }
  const Status written = store_.Write([&](store::Transaction& tx) -> Status {
    TARN_TRY(work(tx, membership));
    return store::AppendChange(tx, {.at = clock_.Now(),
                                    .principal = caller.email,
                                    .action = std::string(action),
                                    .resource = group_member,
                                    .detail = membership.member});
  });
  TARN_TRY(authorizer_.ReloadAll());
  return written;
}

Status Groups::Add(const Principal& caller, std::string_view group, std::string_view member) {
  const auto add = [](store::Transaction& tx, const store::MembershipRecord& membership) -> Status {
    TARN_TRY(RequireAccountExists(tx, membership.member));
    return store::InsertMembership(tx, membership);
  };
  return Change(caller, group, member, "group.add", add);
}

Status Groups::Remove(const Principal& caller, std::string_view group, std::string_view member) {
  const auto remove = [&](store::Transaction& tx,
                          const store::MembershipRecord& membership) -> Status {
    if (TARN_TRY(store::DeleteMembership(tx, membership))) return {};
    return Fail(ErrorCode::kNotFound, "Group {} has no member {}", group, member);
  };
  return Change(caller, group, member, "group.remove", remove);
}

}  // namespace tarn::access
