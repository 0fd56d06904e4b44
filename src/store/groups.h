#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

struct MembershipRecord {
  std::string group;
  std::string member;
};

// In order of group and member.
Result<std::vector<MembershipRecord>> ListMemberships(Transaction& tx);

// Does nothing if it is there already.
Status InsertMembership(Transaction& tx, const MembershipRecord& membership);

// False if it was not there.
Result<bool> DeleteMembership(Transaction& tx, const MembershipRecord& membership);
Status DeleteMembershipsOf(Transaction& tx, std::string_view member);

}  // namespace tarn::store
