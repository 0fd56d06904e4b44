#include "http/message.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "http/escape.h"

namespace tarn::http {
namespace {

constexpr std::size_t kUsualHeaders = 5;
constexpr std::size_t kUsualBodyParts = 3;

// A weight of zero, such as `q=0.0`, rules a coding out.
bool IsRuledOut(std::string_view parameter) {
  const std::string_view weight = Trimmed(Cut(parameter, '=').second);
  return !weight.empty() && weight.find_first_not_of("0.") == std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> FindHeader(const Headers& headers, std::string_view name) {
  for (const HeaderField& field : headers) {
    if (EqualsIgnoringAsciiCase(field.name, name)) return field.value;
  }
  return std::nullopt;
}

std::optional<std::string> Request::Query(std::string_view name) const {
  for (const auto parameter : std::views::split(query, '&')) {
    const auto [key, value] = Cut(std::string_view(parameter), '=');
    if (Unescape(key) == name) return Unescape(value);
  }
  return std::nullopt;
}

bool Request::AcceptsGzip() const {
  bool accepts_any = false;
  for (const auto item : std::views::split(Header("Accept-Encoding").value_or(""), ',')) {
    const auto [coding, parameter] = Cut(std::string_view(item), ';');
    if (EqualsIgnoringAsciiCase(Trimmed(coding), "gzip")) return !IsRuledOut(parameter);
    if (Trimmed(coding) == "*") accepts_any = !IsRuledOut(parameter);
  }
  return accepts_any;
}

bool Request::IsGzipped() const {
  const std::string_view coding = Header("Content-Encoding").value_or("");
  return EqualsIgnoringAsciiCase(coding, "gzip") || EqualsIgnoringAsciiCase(coding, "x-gzip");
}

std::string Request::Origin() const {
  if (!tunnel.empty()) return "https://" + tunnel;
  return std::string(secure ? "https://" : "http://").append(Header("Host").value_or("localhost"));
}

std::string Response::Text() const {
  std::string text;
  for (const SharedBytes& part : body) text += *part;
  return text;
}

Response JsonResponse(int status, std::string text) {
  Response response{.status = status};
  response.headers.reserve(kUsualHeaders);
  response.headers.emplace_back("Content-Type", "application/json");
  response.body.reserve(kUsualBodyParts);
  response.body.push_back(Share(std::move(text)));
  return response;
}

}  // namespace tarn::http
