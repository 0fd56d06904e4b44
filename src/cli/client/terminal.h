#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "base/result.h"

namespace tarn::cli {

constexpr std::string_view kAbandonedLine = "\x03";

struct Streams {
  // These hold no text back.
  std::function<void(std::string_view)> print;
  std::function<void(std::string_view)> print_error;

  // Without its line break. Empty at the end of the input, and kAbandonedLine after Ctrl-C.
  std::function<std::optional<std::string>(const std::string& prompt)> read_line;
  std::function<void()> drop_typed_ahead;

  bool interactive = false;  // Someone types the input.
  bool output_is_terminal = false;
  bool error_is_terminal = false;
};

// What a command has to say, for people and for scripts.
struct Answer {
  std::string text;
  boost::json::value data = boost::json::object();
};

// A command's side of the conversation. Only answers go to the output.
class Terminal {
 public:
  Terminal(const Streams& streams, bool json) : streams_(streams), json_(json) {}

  bool json() const { return json_; }
  const Streams& streams() const { return streams_; }
  bool interactive() const { return streams_.interactive; }

  // Its text, or with --json a line of its data.
  void Show(const Answer& answer);

  // Whatever the format.
  void Print(std::string_view text);

  // These go beside the errors. At a terminal, the next thing said replaces a line of progress.
  void Progress(const std::string& line);
  void Remark(std::string_view text);

  // With --json, it is also the answer, if there has been no other.
  void Complain(const Error& error);

  std::optional<std::string> ReadLine(const std::string& prompt);

  // For the exit code.
  void NoteInterruption() { interrupted_ = true; }
  bool interrupted() const { return interrupted_; }

 private:
  void EndProgress();

  const Streams& streams_;
  const bool json_;
  std::string progress_;
  bool has_printed_ = false;
  bool interrupted_ = false;
};

}  // namespace tarn::cli
