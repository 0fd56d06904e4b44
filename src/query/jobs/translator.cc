#include "query/jobs/translator.h"

#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/parse.h"
#include "query/jobs/job.h"

namespace tarn::query {
namespace {

constexpr std::size_t kMaxCallBytes = 64 * kMiB;

boost::json::object AnswerJson(Result<boost::json::object> answer) {
  boost::json::object json;
  if (answer) {
    json["ok"] = *std::move(answer);
    return json;
  }
  const std::string_view reason = ReasonOf(answer.error().code);
  json["error"] = {{"reason", reason == "invalidQuery" ? "invalid" : reason},
                   {"message", answer.error().message}};
  return json;
}

Status OutcomeOf(std::string_view call, JsonObject fields) {
  if (call == "done") return {};
  const std::string reason = TARN_TRY(fields.Required<std::string>("reason"));
  const std::string message = TARN_TRY(fields.Required<std::string>("message"));
  return Fail(CodeOf(reason), "{}", message);
}

// The outer error means that the process is of no more use; the inner one is the job's own.
Result<Status> Talk(Child& translator, boost::json::object message,
                    const Translators::Answer& answer, const std::stop_token& stop) {
  while (true) {
    TARN_TRY(translator.WriteLine(boost::json::serialize(message), stop));
    const boost::json::value json =
        TARN_TRY(translator.ReadLine(kMaxCallBytes, stop).and_then(ParseJson));
    const JsonObject fields = TARN_TRY(FromJson<JsonObject>(json, "The translator's call"));
    const std::string call = TARN_TRY(fields.Required<std::string>("call"));
    if (call == "done" || call == "fail")
      return Result<Status>(std::in_place, OutcomeOf(call, fields));
    Result<boost::json::object> answered = answer(call, fields);
    if (!answered && !IsRefusal(answered.error().code)) return std::unexpected(answered.error());
    message = AnswerJson(std::move(answered));
  }
}

}  // namespace

// Without this check, a missing package would show only as a process that ended.
Status CheckPython(const std::filesystem::path& python) {
  const auto probe = Child::Spawn(
      {.program = python,
       .arguments = {"-I", "-c",
                     "import importlib.util as u; print(bool(u.find_spec('sqlglot')))"}});
  if (!probe || (*probe)->ReadLine(kKiB) != "True") {
    return Fail(ErrorCode::kUnsupported,
                "SQL needs Python 3.11 or later with the package sqlglot, and {} {}. The server's "
                "--python names another",
                python.native(), probe ? "lacks that package" : "cannot be run");
  }
  return {};
}

Status Translators::Converse(const boost::json::object& start, const Answer& answer,
                             const std::stop_token& stop) {
  std::unique_ptr<Child> translator = TARN_TRY(Take());
  Status outcome = TARN_TRY(Talk(*translator, start, answer, stop));
  if (!stop.stop_requested()) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(translator));
  }
  return outcome;
}

Result<std::unique_ptr<Child>> Translators::Take() {
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto& translator) { return !translator->IsRunning(); });
    if (!idle_.empty()) {
      std::unique_ptr<Child> translator = std::move(idle_.back());
      idle_.pop_back();
      return translator;
    }
  }
  TARN_TRY(CheckPython(python_));
  return Child::Spawn({.program = python_, .arguments = {"-E", "-s", script_}});
}

}  // namespace tarn::query
