#include "api/iceberg_rest/load_result.h"

#include <functional>

#include <boost/json/serialize.hpp>

#include "base/deflate.h"
#include "catalog/metadata_files.h"

namespace tarn::api::rest {
namespace {

using catalog::Entry;

// Below this, compressing saves no packet worth having.
constexpr std::size_t kMinGzipBytes = 4 * kKiB;

constexpr std::string_view kRefs = "rest.refs";

std::string_view GzipName(Snapshots snapshots) {
  return snapshots == Snapshots::kAll ? "rest.all.gzip" : "rest.refs.gzip";
}

// The row's id and version tell versions apart, and the file does after a store is restored.
std::string EntityTag(const Entry& entry, Snapshots snapshots) {
  return fmt::format(R"("{}-{}-{:x}-{}")", std::to_underlying(entry.record.id),
                     entry.record.version, std::hash<std::string>()(entry.record.metadata_location),
                     snapshots == Snapshots::kAll ? "all" : "refs");
}

bool HasCopy(const http::Request& request, std::string_view tag) {
  const auto tags = request.Header("If-None-Match");
  // With its quotes, a tag cannot be a part of another in the list.
  return request.method == "GET" && tags && (*tags == "*" || tags->contains(tag));
}

http::Response Plain(std::string head, SharedBytes metadata, std::string_view delegation) {
  static const SharedBytes tail = Share(R"(,"config":{}})");
  http::Response response = http::JsonResponse(200, std::move(head));
  response.body.push_back(std::move(metadata));
  response.body.push_back(delegation.empty() ? tail : Share(fmt::format(",{}}}", delegation)));
  if (!delegation.empty()) response.headers.push_back({"Cache-Control", "no-store"});
  return response;
}

http::Response Plain(const Entry& entry, SharedBytes metadata, std::string_view delegation = "") {
  return Plain(
      fmt::format(R"({{"metadata-location":{},"metadata":)",
                  boost::json::serialize(std::string_view(entry.record.metadata_location))),
      std::move(metadata), delegation);
}

std::string ReferencedOnly(const Entry& entry) {
  return *catalog::SerializeMetadata(iceberg::WithOnlyReferencedSnapshots(TableOf(entry)));
}

// `render` takes a name and a way to make that rendering, and gives the bytes or null.
template <class Render>
std::optional<http::Response> Build(const http::Request& request, const Entry& entry,
                                    Snapshots snapshots, const Render& render) {
  std::string tag = EntityTag(entry, snapshots);
  if (HasCopy(request, tag)) return http::Response{.status = 304, .headers = {{"ETag", tag}}};

  const SharedBytes metadata = snapshots == Snapshots::kAll
                                   ? entry.json
                                   : render(kRefs, [&] { return ReferencedOnly(entry); });
  if (!metadata) return std::nullopt;
  http::Response response = Plain(entry, metadata);
  if (metadata->size() >= kMinGzipBytes && request.AcceptsGzip()) {
    const SharedBytes packed = render(GzipName(snapshots), [&] { return Gzip(response.Text()); });
    if (!packed) return std::nullopt;
    response.body = {packed};
    response.headers.push_back({"Content-Encoding", "gzip"});
  }
  response.headers.push_back({"Vary", "Accept-Encoding"});
  response.headers.push_back({"ETag", std::move(tag)});
  return response;
}

}  // namespace

http::Response LoadResult(const http::Request& request, const Entry& entry, Snapshots snapshots) {
  const auto make = [&](std::string_view name, const auto& how) {
    return entry.renderings.FindOrMake(name, how);
  };
  return Build(request, entry, snapshots, make).value();
}

std::optional<http::Response> ReadyLoadResult(const http::Request& request, const Entry& entry,
                                              Snapshots snapshots) {
  const auto find = [&](std::string_view name, const auto& /*how*/) {
    return entry.renderings.Find(name);
  };
  return Build(request, entry, snapshots, find);
}

http::Response LoadResult(const http::Request& request, const Entry& entry, Snapshots snapshots,
                          std::string_view delegation) {
  if (delegation.empty()) return LoadResult(request, entry, snapshots);
  const SharedBytes metadata =
      snapshots == Snapshots::kAll
          ? entry.json
          : entry.renderings.FindOrMake(kRefs, [&] { return ReferencedOnly(entry); });
  http::Response response = Plain(entry, metadata, delegation);
  if (metadata->size() >= kMinGzipBytes && request.AcceptsGzip()) {
    response.body = {Share(Gzip(response.Text()))};
    response.headers.push_back({"Content-Encoding", "gzip"});
  }
  return response;
}

http::Response StagedResult(const catalog::Metadata& metadata, std::string_view delegation) {
  return Plain(R"({"metadata":)", catalog::SerializeMetadata(metadata), delegation);
}

}  // namespace tarn::api::rest
