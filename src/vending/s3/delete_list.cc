#include "vending/s3/delete_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace tarn::vending::s3 {
namespace {

constexpr auto kEntities = std::to_array<std::pair<std::string_view, char>>({{"&amp;", '&'},
                                                                             {"&lt;", '<'},
                                                                             {"&gt;", '>'},
                                                                             {"&quot;", '"'},
                                                                             {"&apos;", '\''},
                                                                             {"&#34;", '"'},
                                                                             {"&#39;", '\''}});

class XmlCursor {
 public:
  explicit XmlCursor(std::string_view xml) : rest_(xml) {}

  // Skips white space, and then `text` if that comes next.
  bool Take(std::string_view text) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  Status Expect(std::string_view text) {
    if (Take(text)) return {};
    return Unexpected(text);
  }

  Status ExpectEnd() {
    if (Take("") && rest_.empty()) return {};
    return Unexpected("nothing more");
  }

  // Up to the next tag.
  Result<std::string> Text() {
    std::string text;
    while (!rest_.empty() && rest_.front() != '<') {
      if (rest_.front() != '&') {
        text += rest_.front();
        rest_.remove_prefix(1);
        continue;
      }
      const auto* entity = std::ranges::find_if(
          kEntities, [&](const auto& each) { return rest_.starts_with(each.first); });
      if (entity == kEntities.end()) return Unexpected("one of XML's five entities");
      text += entity->second;
      rest_.remove_prefix(entity->first.size());
    }
    return text;
  }

 private:
  std::unexpected<Error> Unexpected(std::string_view wanted) const {
    constexpr std::size_t kShownBytes = 40;
    return Invalid("The list of objects to delete has `{}` where Tarn expects {}",
                   Printable(rest_.substr(0, kShownBytes)), wanted);
  }

  std::string_view rest_;
};

Status SkipOpening(XmlCursor& xml) {
  if (xml.Take(R"(<?xml version="1.0")")) {
    if (!xml.Take(R"(encoding="UTF-8")")) xml.Take(R"(encoding="utf-8")");
    TARN_TRY(xml.Expect("?>"));
  }
  if (xml.Take(R"(<Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)")) return {};
  return xml.Expect("<Delete>");
}

}  // namespace

Result<std::vector<std::string>> ParseDeleteList(std::string_view text) {
  XmlCursor xml(text);
  TARN_TRY(SkipOpening(xml));
  std::vector<std::string> keys;
  while (!xml.Take("</Delete>")) {
    if (xml.Take("<Quiet>true</Quiet>") || xml.Take("<Quiet>false</Quiet>")) continue;
    if (keys.size() == kMaxDeletedKeys) {
      return Invalid("One request can delete at most {} objects", kMaxDeletedKeys);
    }
    TARN_TRY(xml.Expect("<Object>"));
    TARN_TRY(xml.Expect("<Key>"));
    keys.push_back(TARN_TRY(xml.Text()));
    TARN_TRY(xml.Expect("</Key>"));
    TARN_TRY(xml.Expect("</Object>"));
  }
  TARN_TRY(xml.ExpectEnd());
  if (keys.empty()) return Invalid("The list of objects to delete is empty");
  return keys;
}

}  // namespace tarn::vending::s3
