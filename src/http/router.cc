#include "http/router.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "base/check.h"
#include "base/text.h"

namespace tarn::http {
namespace {

std::optional<std::vector<std::string>> DecodeSegments(std::string_view path) {
  std::vector<std::string> segments;
  segments.reserve(static_cast<std::size_t>(std::ranges::count(path, '/')) + 1);
  for (const auto raw : std::views::split(path, '/')) {
    std::optional<std::string> segment = Unescape(std::string_view(raw));
    if (!segment) return std::nullopt;
    segments.push_back(*std::move(segment));
  }
  return segments;
}

}  // namespace

std::optional<std::string_view> PathParams::Find(std::string_view name) const {
  for (const auto& [key, value] : values_) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::string_view PathParams::operator[](std::string_view name) const {
  const std::optional<std::string_view> value = Find(name);
  Check(value.has_value());
  return value.value_or("");
}

bool RouteTable::Route::Fits(const std::vector<std::string>& path) const {
  const auto fits = [](const Segment& segment, const std::string& text) {
    if (!segment.is_param) return segment.text == text;
    return text.size() > segment.suffix.size() && text.ends_with(segment.suffix);
  };
  if (!takes_rest || path.size() <= segments.size())
    return std::ranges::equal(segments, path, fits);
  return std::equal(segments.begin(), segments.end() - 1, path.begin(), fits);
}

// The path fits, and its escapes are sound.
PathParams RouteTable::Route::Bind(std::string_view path) const {
  PathParams params;
  for (const Segment& segment : segments) {
    const bool is_last = &segment == &segments.back();
    const std::string_view raw = is_last ? path : path.substr(0, path.find('/'));
    if (!is_last) path.remove_prefix(raw.size() + 1);
    if (!segment.is_param) continue;
    std::string value = Unescape(raw, plus).value_or("");
    value.resize(value.size() - segment.suffix.size());
    params.Add(segment.text, std::move(value));
  }
  return params;
}

void RouteTable::Add(std::string_view method, std::string_view pattern, Plus plus) {
  constexpr std::string_view kRest = "...}";
  Route route{.method = std::string(method), .takes_rest = pattern.ends_with(kRest), .plus = plus};
  for (const std::string_view part : Split(pattern, '/')) {
    if (part.starts_with('{')) {
      const std::size_t end = part.find('}');
      route.segments.push_back({.text = std::string(part.substr(1, part.find_first_of(".}") - 1)),
                                .is_param = true,
                                .suffix = std::string(part.substr(end + 1))});
    } else {
      route.segments.push_back({.text = std::string(part), .is_param = false});
    }
  }
  routes_.push_back(std::move(route));
}

std::expected<RouteTable::Match, RouteError> RouteTable::Find(std::string_view method,
                                                              std::string_view path) const {
  const std::optional<std::vector<std::string>> segments = DecodeSegments(path);
  if (!segments) {
    return std::unexpected(RouteError{
        .status = 400, .message = fmt::format("Bad percent escape in path {}", Printable(path))});
  }
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    const Route& route = routes_[i];
    if (route.Fits(*segments) && route.method == method) {
      return Match{.index = i, .params = route.Bind(path)};
    }
  }
  return std::unexpected(Explain(method, path, *segments));
}

RouteError RouteTable::Explain(std::string_view method, std::string_view path,
                               const std::vector<std::string>& segments) const {
  std::vector<std::string_view> methods;
  for (const Route& route : routes_) {
    if (route.Fits(segments) && !std::ranges::contains(methods, route.method)) {
      methods.emplace_back(route.method);
    }
  }
  if (methods.empty()) {
    return {.status = 404, .message = fmt::format("No such path: {}", Printable(path))};
  }
  return {.status = 405,
          .message = fmt::format("Method {} is not allowed on {}", method, Printable(path)),
          .allow = fmt::to_string(fmt::join(methods, ", "))};
}

}  // namespace tarn::http
