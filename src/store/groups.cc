#include "store/groups.h"

namespace tarn::store {
namespace {

MembershipRecord ReadMembership(const Row& row) {
  return {.group = row.Text(0), .member = row.Text(1)};
}

}  // namespace

Result<std::vector<MembershipRecord>> ListMemberships(Transaction& tx) {
  return tx.All(ReadMembership, "SELECT name, member FROM memberships ORDER BY name, member");
}

Status InsertMembership(Transaction& tx, const MembershipRecord& membership) {
  return tx.Execute("INSERT INTO memberships (name, member) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                    membership.group, membership.member);
}

Result<bool> DeleteMembership(Transaction& tx, const MembershipRecord& membership) {
  return TARN_TRY(tx.Count("DELETE FROM memberships WHERE name = ?1 AND member = ?2",
                           membership.group, membership.member)) > 0;
}

Status DeleteMembershipsOf(Transaction& tx, std::string_view member) {
  return tx.Execute("DELETE FROM memberships WHERE member = ?1", member);
}

}  // namespace tarn::store
