#include "cli/importing/rest_import.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "cli/importing/foreign_catalog.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

constexpr int kSourcePageSize = 100;
constexpr std::size_t kDeepestSourceNamespace = 16;
constexpr std::string_view kListViews = "GET /v1/{prefix}/namespaces/{namespace}/views";

std::string DescribeSpace(const Levels& space) {
  return space.empty() ? "the catalog" : fmt::format("namespace {}", fmt::join(space, "."));
}

class RestWalk {
 public:
  RestWalk(ForeignCatalog source, ImportRun& run) : source_(std::move(source)), run_(run) {}

  // A `uri` among the overrides is not obeyed, since the token would follow it.
  Status Configure(const std::optional<std::string>& warehouse) {
    const auto reply = TARN_TRY(
        source_.Get(warehouse ? "/config?warehouse=" + http::Escape(*warehouse) : "/config"));
    const JsonObject config(reply.get_object());
    for (const std::string_view part : {"defaults", "overrides"}) {
      const auto settings = TARN_TRY(config.Optional<JsonObject>(part));
      if (!settings) continue;
      prefix_ = TARN_TRY(settings->Or("prefix", prefix_));
      separator_ = TARN_TRY(settings->Or("namespace-separator", separator_));
    }
    const auto endpoints = TARN_TRY(config.Or<std::vector<std::string>>("endpoints"));
    if (!endpoints.empty()) has_views_ = std::ranges::contains(endpoints, kListViews);
    return {};
  }

  Status VisitChildren(const Levels& parent) {
    const std::string filter = parent.empty() ? "" : "&parent=" + Joined(parent);
    const auto children = ListAll("/namespaces", filter, "namespaces", [](const auto& item) {
      return FromJson<Levels>(item, "a namespace");
    });
    if (!children && parent.empty()) return std::unexpected(children.error());
    // Some catalogs without nesting refuse a parent, and others ignore it.
    if (FailedWith(children, ErrorCode::kUnsupported)) {
      run_.Say(fmt::format("Taking {} to hold no namespaces: {}", DescribeSpace(parent),
                           children.error().message));
      return {};
    }
    if (!children) return Skip("what is inside " + DescribeSpace(parent), children.error());
    for (const Levels& child : *children) {
      const bool inside =
          child.size() > parent.size() && std::equal(parent.begin(), parent.end(), child.begin());
      if (inside && visited_.insert(child).second) TARN_TRY(Visit(child));
    }
    return {};
  }

 private:
  std::string Joined(const Levels& space) const {
    std::vector<std::string> escaped;
    for (const std::string& level : space) escaped.push_back(http::Escape(level));
    return fmt::to_string(fmt::join(escaped, separator_));
  }

  Result<boost::json::value> Get(const std::string& target) {
    return source_.Get(prefix_.empty() ? target : "/" + prefix_ + target);
  }

  template <class Read, class T = std::invoke_result_t<Read, boost::json::value>::value_type>
  Result<std::vector<T>> ListAll(std::string_view path, std::string_view filter,
                                 std::string_view key, const Read& read) {
    std::vector<T> items;
    std::set<std::string> tokens;
    std::string token;
    do {
      if (!tokens.insert(token).second) return Invalid("The source's pages go round in a circle");
      const auto reply = TARN_TRY(Get(fmt::format("{}?pageSize={}&pageToken={}{}", path,
                                                  kSourcePageSize, http::Escape(token), filter)));
      const JsonObject page(reply.get_object());
      items.append_range(TARN_TRY(ReadEach(TARN_TRY(page.Or<JsonArray>(key)), read)));
      token = TARN_TRY(page.Or<std::string>("next-page-token"));
    } while (!token.empty());
    return items;
  }

  // Goes on without `subject`, unless the source is out of reach.
  Status Skip(std::string_view subject, const Error& error) {
    if (error.code == ErrorCode::kIo || error.code == ErrorCode::kUnauthenticated) {
      return std::unexpected(error);
    }
    run_.AddFailure(subject, error.message);
    return {};
  }

  Status Visit(const Levels& space) {
    if (space.size() > kDeepestSourceNamespace) {
      return Skip(DescribeSpace(space), Invalid("It is nested too deeply").error());
    }
    const std::string path = "/namespaces/" + Joined(space);
    const Result<Properties> properties = Get(path).and_then([](const boost::json::value& reply) {
      return JsonObject(reply.get_object()).Or<Properties>("properties");
    });
    // To create it anyway would keep the next run from bringing its properties.
    if (!properties) return Skip(DescribeSpace(space) + " and all in it", properties.error());
    TARN_TRY(run_.AddNamespace(space, *properties));
    TARN_TRY(VisitEntries("table", space, path + "/tables"));
    if (has_views_.value_or(true)) TARN_TRY(VisitEntries("view", space, path + "/views"));
    return VisitChildren(space);
  }

  Status VisitEntries(std::string_view kind, const Levels& space, const std::string& path) {
    const auto names = ListAll(path, "", "identifiers",
                               [](const auto& item) { return Field<std::string>(item, "name"); });
    if (kind == "view" && !has_views_ && FailedWith(names, ErrorCode::kUnsupported)) return {};
    if (!names)
      return Skip(fmt::format("the {}s of {}", kind, DescribeSpace(space)), names.error());
    for (const std::string& name : *names) {
      const Result<std::string> file =
          Get(path + "/" + http::Escape(name) + (kind == "table" ? "?snapshots=refs" : ""))
              .and_then(
                  [](const auto& reply) { return Field<std::string>(reply, "metadata-location"); });
      TARN_TRY(
          file ? run_.AddEntry(kind, space, name, *file)
               : Skip(fmt::format("{} {}.{}", kind, fmt::join(space, "."), name), file.error()));
    }
    return {};
  }

  ForeignCatalog source_;
  ImportRun& run_;
  std::string prefix_;
  std::string separator_ = "%1F";
  std::optional<bool> has_views_;  // Empty if the source does not list its routes.
  std::set<Levels> visited_;
};

}  // namespace

Status ImportRestCatalog(const Import& command, ImportRun& run) {
  RestWalk walk(TARN_TRY(ForeignCatalog::Open(command.source, command.rest)), run);
  TARN_TRY(walk.Configure(command.rest.warehouse));
  return walk.VisitChildren({});
}

}  // namespace tarn::cli
