#include "query/writing/load_sources.h"

#include <algorithm>

namespace tarn::query {
namespace {

constexpr std::size_t kMaxLoadFiles = 10'000;

class LoadSources {
 public:
  LoadSources(const buckets::Objects& objects, const access::Principal& caller)
      : objects_(objects), caller_(caller) {}

  Status Add(std::string_view uri) {
    constexpr std::string_view kScheme = "gs://";
    const std::size_t slash = uri.find('/', kScheme.size());
    if (!uri.starts_with(kScheme) || slash == std::string_view::npos) {
      return Invalid("A source URI is gs://BUCKET/OBJECT, not {}", uri);
    }
    const std::string bucket(uri.substr(kScheme.size(), slash - kScheme.size()));
    const std::string_view name = uri.substr(slash + 1);
    const std::size_t star = name.find('*');
    if (star == std::string_view::npos) return AddObject(bucket, std::string(name));
    const std::string_view suffix = name.substr(star + 1);
    if (suffix.contains('*') || bucket.contains('*')) {
      return Invalid("A source URI can have one *, in its object's name: {}", uri);
    }
    bool matched = false;
    for (std::optional<std::string> from = ""; from;) {
      buckets::Listing page = TARN_TRY(objects_.List(
          caller_, bucket, {.prefix = std::string(name.substr(0, star)), .from = *from}));
      for (const store::ObjectRecord& object : page.objects) {
        const std::string_view rest = std::string_view(object.id.name).substr(star);
        if (!rest.ends_with(suffix) || object.id.name.ends_with('/')) continue;
        matched = true;
        TARN_TRY(AddObject(bucket, object.id.name));
      }
      from = std::move(page.next);
    }
    if (!matched) return Fail(ErrorCode::kNotFound, "No object matches {}", uri);
    return {};
  }

  std::vector<LoadFile> Finish() && { return std::move(files_); }

 private:
  Status AddObject(const std::string& bucket, const std::string& name) {
    std::string uri = fmt::format("gs://{}/{}", bucket, name);
    if (std::ranges::contains(files_, uri, &LoadFile::name)) return {};
    if (files_.size() == kMaxLoadFiles) {
      return Fail(ErrorCode::kTooLarge, "A load can read at most {} files", kMaxLoadFiles);
    }
    const auto object = TARN_TRY(objects_.Get(caller_, {.id = {.bucket = bucket, .name = name}}));
    files_.emplace_back(std::move(uri), TARN_TRY(objects_.BlobPath(object)));
    return {};
  }

  const buckets::Objects& objects_;
  const access::Principal& caller_;
  std::vector<LoadFile> files_;
};

}  // namespace

Result<std::vector<LoadFile>> FindLoadFiles(const buckets::Objects& objects,
                                            const access::Principal& caller,
                                            std::span<const std::string> uris) {
  LoadSources sources(objects, caller);
  for (const std::string& uri : uris) TARN_TRY(sources.Add(uri));
  return std::move(sources).Finish();
}

}  // namespace tarn::query
