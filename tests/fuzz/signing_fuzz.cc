#include <cstddef>
#include <cstdint>
#include <string>

#include "base/check.h"
#include "base/text.h"
#include "vending/s3/operation.h"

// The input's lines are a method, the URL after its bucket, a copy's source, and a body. Whatever
// is allowed names only files of the table.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace s3 = tarn::vending::s3;
  const std::string text(data, data + size);
  auto lines = tarn::Split(text, '\n');
  lines.resize(4);
  s3::Request request{.method = std::string(lines[0]),
                      .url = "http://store/b" + std::string(lines[1]),
                      .body = "<Delete><Object><Key>" + std::string(lines[3])};
  if (!lines[2].empty()) request.headers.emplace_back("x-amz-copy-source", lines[2]);
  const tarn::storage::Coverage coverage{.folders = {tarn::Location::Parse("s3://b/t").value()},
                                         .writable = true};
  const auto operation =
      s3::Understand(request, {.scheme = "http", .hosts = {"store"}, .path_style = true});
  if (!operation || !s3::RequireCovered(*operation, coverage)) return 0;
  const std::string& path = operation->call.path;
  tarn::Check(path == "/b" || path == "/b/" || path.starts_with("/b/t/"));
  for (const auto* files : {&operation->read, &operation->written}) {
    for (const std::string& file : *files) {
      tarn::Check(file.starts_with("s3://b/t/") && !(file + "/").contains("/../"));
    }
  }
  return 0;
}
