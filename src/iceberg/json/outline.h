#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tarn::iceberg {

// A JSON object cut into pieces, so that a large one never becomes a single tree. Only the text
// between the pieces has been checked: the whole is valid if each piece is.
struct Outline {
  // The items of the arrays taken out, as views of the original text.
  std::map<std::string_view, std::vector<std::string_view>> arrays;
  // An object with all the other fields.
  std::string rest;
};

// Takes out the fields called `arrays`, each of which must be null or an array of objects. The
// result refers to `json` and to those names.
Result<Outline> ParseOutline(std::string_view json, std::initializer_list<std::string_view> arrays);

}  // namespace tarn::iceberg
