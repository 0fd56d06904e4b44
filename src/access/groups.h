#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "base/clock.h"

namespace tarn::access {

// The groups that the server itself keeps, beside those that identity providers report. A group
// holds users and service accounts, and exists while it has any. For administrators. Thread-safe.
class Groups {
 public:
  Groups(store::Store& store, const Clock& clock, Authorizer& authorizer)
      : store_(store), clock_(clock), authorizer_(authorizer) {}

  Result<std::map<std::string, std::vector<std::string>>> List(const Principal& caller) const;

  // Adding a member twice is no error; removing one who is not there is kNotFound.
  Status Add(const Principal& caller, std::string_view group, std::string_view member);
  Status Remove(const Principal& caller, std::string_view group, std::string_view member);

 private:
  template <class Work>
  Status Change(const Principal& caller, std::string_view group, std::string_view member,
                std::string_view action, const Work& work);

  store::Store& store_;
  const Clock& clock_;
  Authorizer& authorizer_;
};

}  // namespace tarn::access
