#include "cli/client/terminal.h"

#include <boost/json/serialize.hpp>

#include "base/text.h"

namespace tarn::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

// JSON lets U+007F to U+009F through, and terminals obey some of them.
std::string EscapeUpperControls(std::string_view json) {
  std::string escaped;
  for (const unsigned char byte : json) {
    const bool ends_control = byte >= 0x80 && byte <= 0x9f && escaped.ends_with('\xc2');
    if (ends_control) escaped.pop_back();
    if (ends_control || byte == 0x7f) {
      escaped += fmt::format("\\u{:04x}", byte);
    } else {
      escaped += static_cast<char>(byte);
    }
  }
  return escaped;
}

std::string_view KindOfFailure(ErrorCode code) {
  using enum ErrorCode;
  if (code == kUnauthenticated) return "unauthenticated";
  if (code == kForbidden) return "forbidden";
  if (code == kNotFound) return "not-found";
  if (code == kCommitConflict || code == kAlreadyExists || code == kNotEmpty) return "conflict";
  if (code == kIo || code == kOverloaded) return "unavailable";
  return IsRefusal(code) ? "invalid" : "fault";
}

}  // namespace

void Terminal::Show(const Answer& answer) {
  Print(json_ ? EscapeUpperControls(boost::json::serialize(answer.data)) + "\n" : answer.text);
}

void Terminal::Print(std::string_view text) {
  EndProgress();
  has_printed_ = true;
  streams_.print(text);
}

void Terminal::Progress(const std::string& line) {
  if (line == progress_) return;
  progress_ = line;
  streams_.print_error(streams_.error_is_terminal ? fmt::format("{}{}", kEraseLine, Printable(line))
                                                  : Printable(line) + "\n");
}

void Terminal::Remark(std::string_view text) {
  EndProgress();
  streams_.print_error(text);
}

void Terminal::Complain(const Error& error) {
  if (json_ && !has_printed_) {
    const boost::json::object failure{{"kind", KindOfFailure(error.code)},
                                      {"message", Printable(error.message)}};
    Show({.data = boost::json::object{{"error", failure}}});
  }
  Remark(fmt::format("tarn: {}\n", error.message));
}

std::optional<std::string> Terminal::ReadLine(const std::string& prompt) {
  EndProgress();
  return streams_.read_line(prompt);
}

void Terminal::EndProgress() {
  if (streams_.error_is_terminal && !progress_.empty()) streams_.print_error(kEraseLine);
  progress_.clear();
}

}  // namespace tarn::cli
