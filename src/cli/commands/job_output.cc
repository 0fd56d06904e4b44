#include "cli/commands/job_output.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.h"
#include "http/escape.h"

namespace tarn::cli {

JobOutput::JobOutput(std::string_view uri, AdminClient& client, Terminal& terminal)
    : client_(client), terminal_(terminal) {
  uri.remove_prefix(std::min(uri.size(), std::string_view("gs://").size()));
  const std::size_t slash = uri.find('/');
  stem_ = fmt::format("/storage/v1/b/{}/o/{}", http::Escape(uri.substr(0, slash)),
                      http::Escape(uri.substr(slash + 1)));
}

Status JobOutput::PrintNews(bool last) {
  for (bool complete = true; complete;) {
    // A part has stopped growing once the next is there, so that is asked first.
    complete = !FailedWith(ReadPart(part_ + 1), ErrorCode::kNotFound);
    Result<std::string> read = ReadPart(part_);
    if (FailedWith(read, ErrorCode::kNotFound)) break;
    const std::string bytes = TARN_TRY(std::move(read));
    unfinished_.append(bytes, std::min(seen_, bytes.size()));
    seen_ = complete ? 0 : bytes.size();
    if (complete) ++part_;
    const std::vector<std::string_view> lines = Split(unfinished_, '\n');
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) PrintLine(lines[i]);
    unfinished_ = std::string(lines.back());
  }
  if (last && !unfinished_.empty()) PrintLine(unfinished_);
  return {};
}

Result<std::string> JobOutput::ReadPart(std::size_t number) {
  std::string bytes;
  TARN_TRY(client_.Download("GET", fmt::format("{}.{:09}?alt=media", stem_, number),
                            [&](std::string_view piece) {
                              bytes += piece;
                              return Status();
                            }));
  return bytes;
}

// A job's author must not get to steer the reader's terminal.
void JobOutput::PrintLine(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::vector<std::string> columns;
  for (const std::string_view column : Split(line, '\t')) columns.push_back(Printable(column));
  const std::string text = fmt::to_string(fmt::join(columns, "\t"));
  terminal_.Show({text + "\n", boost::json::object{{"line", text}}});
}

}  // namespace tarn::cli
