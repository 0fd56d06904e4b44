#include "base/log.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include "base/bytes.h"
#include "base/text.h"

namespace tarn {
namespace {

constexpr std::size_t kUsualLineBytes = 400;

std::atomic<LogFormat> log_format = LogFormat::kText;
thread_local std::string_view logged_request;

// Writes whole lines, many at a time.
class BufferedStderr final : public spdlog::sinks::base_sink<std::mutex> {
 protected:
  void sink_it_(const spdlog::details::log_msg& line) override {
    formatter_->format(line, lines_);
    if (lines_.size() >= 64 * kKiB) flush_();
  }

  void flush_() override {
    std::fwrite(lines_.data(), 1, lines_.size(), stderr);
    lines_.clear();
  }

 private:
  spdlog::memory_buf_t lines_;
};

spdlog::logger MakeLogger(const char* pattern) {
  spdlog::logger logger("tarn", std::make_shared<BufferedStderr>());
  logger.set_pattern(pattern, spdlog::pattern_time_type::utc);
  return logger;
}

spdlog::logger& Logger() {
  static spdlog::logger text = MakeLogger("%Y-%m-%dT%H:%M:%S.%eZ %l %v");
  static spdlog::logger json =
      MakeLogger(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})");
  return log_format == LogFormat::kJson ? json : text;
}

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  switch (level) {
    case LogLevel::kInfo:
      return spdlog::level::info;
    case LogLevel::kWarning:
      return spdlog::level::warn;
    case LogLevel::kError:
      return spdlog::level::err;
  }
  std::unreachable();
}

// As JSON. Printable leaves no control character to escape.
void AppendLiteral(std::string& line, std::string_view text) {
  const auto is_special = [](char c) { return c == '"' || c == '\\'; };
  const std::string printable = Printable(text);
  line += '"';
  if (std::ranges::none_of(printable, is_special)) {
    line += printable;
  } else {
    for (const char c : printable) line.append(is_special(c) ? "\\" : "") += c;
  }
  line += '"';
}

void AppendLiteral(std::string& line, std::int64_t number) { line += std::to_string(number); }

void AppendLogField(std::string& line, bool as_json, const LogField& field) {
  line.append(as_json ? ",\"" : " ").append(field.name).append(as_json ? "\":" : "=");
  std::visit([&](auto value) { AppendLiteral(line, value); }, field.value);
}

void BufferLine(LogLevel level, std::string_view message, std::initializer_list<LogField> fields) {
  const bool as_json = log_format == LogFormat::kJson;
  std::string line = as_json ? "" : Printable(message);
  line.reserve(kUsualLineBytes);
  if (as_json) AppendLiteral(line, message);
  if (!logged_request.empty()) AppendLogField(line, as_json, {"request", logged_request});
  for (const LogField& field : fields) AppendLogField(line, as_json, field);
  Logger().log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace

void SetLogFormat(LogFormat format) { log_format = format; }

void Log(LogLevel level, std::string_view message, std::initializer_list<LogField> fields) {
  BufferLine(level, message, fields);
  FlushLog();
}

void LogInBulk(std::string_view message, std::initializer_list<LogField> fields) {
  BufferLine(LogLevel::kInfo, message, fields);
}

void FlushLog() { Logger().flush(); }

LoggedRequest::LoggedRequest(std::string_view id) : outer_(std::exchange(logged_request, id)) {}

LoggedRequest::~LoggedRequest() { logged_request = outer_; }

}  // namespace tarn
