#include "base/log.h"

#include <memory>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/text.h"

namespace tarn {
namespace {

spdlog::logger MakeLogger() {
  spdlog::logger logger("tarn", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  return logger;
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

}  // namespace

void Log(LogLevel level, std::string_view message) {
  static spdlog::logger logger = MakeLogger();
  logger.log(ToSpdlog(level), spdlog::string_view_t(Printable(message)));
}

}  // namespace tarn
