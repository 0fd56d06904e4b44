#include "http/router.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "base/check.h"
#include "base/text.h"
#include "http/escape.h"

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
  return std::ranges::equal(segments, path, [](const Segment& segment, const std::string& text) {
    if (!segment.is_param) return segment.text == text;
    return text.size() > segment.suffix.size() && text.ends_with(segment.suffix);
  });
}

PathParams RouteTable::Route::Bind(std::vector<std::string> path) const {
  PathParams params;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (!segments[i].is_param) continue;
    path[i].resize(path[i].size() - segments[i].suffix.size());
    params.Add(segments[i].text, std::move(path[i]));
  }
  return params;
}

void RouteTable::Add(std::string_view method, std::string_view pattern) {
  Route route{.method = std::string(method)};
  for (const std::string_view part : Split(pattern, '/')) {
    if (part.starts_with('{')) {
      const std::size_t end = part.find('}');
      route.segments.push_back({.text = std::string(part.substr(1, end - 1)),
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
  std::optional<std::vector<std::string>> segments = DecodeSegments(path);
  if (!segments) {
    return std::unexpected(RouteError{
        .status = 400, .message = fmt::format("Bad percent escape in path {}", Printable(path))});
  }
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    const Route& route = routes_[i];
    if (route.method == method && route.Fits(*segments)) {
      return Match{.index = i, .params = route.Bind(*std::move(segments))};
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
