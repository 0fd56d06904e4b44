#include "api/console/routes.h"

#include <algorithm>

#include "base/text.h"

namespace tarn::api::console {
namespace {

// No inline script or style, nothing from elsewhere, and no way from text to markup.
constexpr std::string_view kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

Reply ServePage(std::span<const Page> pages, const Exchange& exchange) {
  const std::string_view path = exchange.params.Find("path").value_or("");
  const bool is_asset = path.starts_with("assets/");  // Its name holds a digest of its bytes.
  auto page = std::ranges::find(pages, path, &Page::path);
  if (page == pages.end() && !is_asset) page = std::ranges::find(pages, "index.html", &Page::path);
  if (page == pages.end()) {
    return Fail(ErrorCode::kNotFound, "The console has no file {}", Printable(path));
  }
  return http::Response{
      .headers = {{"Content-Type", std::string(page->type)},
                  {"Cache-Control", is_asset ? "max-age=31536000, immutable" : "no-cache"},
                  {"Content-Security-Policy", std::string(kContentPolicy)},
                  {"Cross-Origin-Opener-Policy", "same-origin"},
                  {"Referrer-Policy", "same-origin"},
                  {"X-Content-Type-Options", "nosniff"}},
      .body = {Share(std::string(page->bytes))}};
}

Reply LeadToConsole(const Exchange& /*exchange*/) {
  return http::Response{.status = 302, .headers = {{"Location", "/console/"}}};
}

}  // namespace

Routes MakeRoutes(std::span<const Page> pages) {
  const auto at = [](const char* pattern, auto serve) {
    return Route{.method = "GET", .pattern = pattern, .needs = Audience::kPublic, .serve = serve};
  };
  const auto serve = std::bind_front(ServePage, pages);
  return {at("/", LeadToConsole), at("/console", LeadToConsole), at("/console/", serve),
          at("/console/{path...}", serve)};
}

}  // namespace tarn::api::console
