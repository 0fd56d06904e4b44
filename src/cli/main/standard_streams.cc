#include "cli/main/standard_streams.h"

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>

#include <editline/readline.h>
#include <termios.h>
#include <unistd.h>

namespace tarn::cli {
namespace {

auto PrinterTo(std::FILE* stream) {
  return [stream](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
  };
}

std::optional<std::string> ReadPlainLine(const std::string& prompt) {
  PrinterTo(stderr)(prompt);
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

volatile std::sig_atomic_t line_abandoned = 0;

std::optional<std::string> ReadEditedLine(const std::string& prompt) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo", /*replace=*/0);
  struct sigaction action{};
  action.sa_handler = [](int /*number*/) { line_abandoned = 1; };
  line_abandoned = 0;
  struct sigaction earlier{};
  sigaction(SIGINT, &action, &earlier);
  const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt.c_str()), std::free);
  sigaction(SIGINT, &earlier, nullptr);
  if (line_abandoned != 0) {
    PrinterTo(stderr)("\n");
    return std::string(kAbandonedLine);
  }
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

}  // namespace

Streams StandardStreams() {
  const bool interactive = isatty(STDIN_FILENO) != 0;
  const bool output_is_terminal = isatty(STDOUT_FILENO) != 0;
  return {.print = PrinterTo(stdout),
          .print_error = PrinterTo(stderr),
          .read_line = interactive && output_is_terminal ? ReadEditedLine : ReadPlainLine,
          .drop_typed_ahead = [] { tcflush(STDIN_FILENO, TCIFLUSH); },
          .interactive = interactive,
          .output_is_terminal = output_is_terminal,
          .error_is_terminal = isatty(STDERR_FILENO) != 0};
}

}  // namespace tarn::cli
