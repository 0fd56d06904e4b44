#include "cli/importing/import_run.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/text.h"

namespace tarn::cli {

ImportRun::ImportRun(const Import& command, AdminClient& client, std::string path,
                     Terminal& terminal)
    : dry_run_(command.dry_run), client_(client), path_(std::move(path)), terminal_(terminal) {
  if (command.into.empty()) return;
  for (const std::string_view level : Split(command.into, '.')) into_.emplace_back(level);
}

Status ImportRun::Begin() {
  if (std::ranges::contains(into_, "")) return Invalid("--into expects a name such as A.B");
  TARN_TRY(client_.Call("GET", path_));
  return {};
}

Status ImportRun::AddNamespace(const Levels& space, const Properties& properties) {
  const Levels whole = Target(space);
  Levels name;
  for (const std::string& level : whole) {
    name.push_back(level);
    if (!namespaces_.insert(name).second) continue;
    TARN_TRY(Send("namespace", name,
                  {{"namespace", ToJson(name)},
                   {"properties", ToJson(name == whole ? properties : Properties())}}));
  }
  return {};
}

Status ImportRun::AddEntry(std::string_view kind, const Levels& space, const std::string& name,
                           const std::string& file) {
  Levels whole = Target(space);
  if (whole.empty()) {
    AddFailure(fmt::format("{} {}", kind, name), "It is in no namespace; choose one with --into");
    return {};
  }
  TARN_TRY(AddNamespace(space));
  boost::json::object body{
      {"namespace", ToJson(whole)}, {"name", name}, {"metadata-location", file}};
  whole.push_back(name);
  return Send(kind, whole, std::move(body));
}

void ImportRun::AddFailure(std::string_view subject, std::string_view cause) {
  Count("failed", subject, cause);
}

void ImportRun::Say(std::string_view text) const {
  terminal_.Show({Printable(text) + "\n", boost::json::object{{"note", Printable(text)}}});
}

Result<boost::json::value> ImportRun::Search(const std::string& location) {
  return client_.Call("POST", path_ + "/search", boost::json::object{{"location", location}});
}

Status ImportRun::Finish() const {
  std::vector<std::string> totals;
  int left_out = 0;
  for (const auto& [outcome, count] : outcomes_) {
    totals.push_back(fmt::format("{} {}", count, outcome));
    if (outcome == "failed" || outcome == "conflict") left_out += count;
  }
  if (totals.empty()) totals.emplace_back("nothing");
  Say(fmt::format("{}: {}", dry_run_ ? "Dry run, which changed nothing" : "In all",
                  fmt::join(totals, ", ")));
  if (left_out == 0) return {};
  return Invalid("{} could not be imported, for the reasons above", left_out);
}

Levels ImportRun::Target(const Levels& space) const {
  Levels whole = into_;
  whole.append_range(space);
  return whole;
}

Status ImportRun::Send(std::string_view kind, const Levels& name, boost::json::object body) {
  body["kind"] = kind;
  body["dry-run"] = dry_run_;
  const std::string subject = fmt::format("{} {}", kind, fmt::join(name, "."));
  const Result<boost::json::value> reply = client_.Call("POST", path_, body);
  if (FailedWith(reply, ErrorCode::kIo)) return std::unexpected(reply.error());
  if (!reply) {
    Count(FailedWith(reply, ErrorCode::kCommitConflict) ? "conflict" : "failed", subject,
          reply.error().message);
    return {};
  }
  const std::string outcome = TARN_TRY(Field<std::string>(*reply, "outcome"));
  const auto notes = TARN_TRY(Field<std::vector<std::string>>(*reply, "notes"));
  Count(outcome, subject, fmt::to_string(fmt::join(notes, "; ")));
  return {};
}

void ImportRun::Count(const std::string& outcome, std::string_view subject,
                      std::string_view detail) {
  ++outcomes_[outcome];
  const std::string line =
      fmt::format("{:9}  {}{}{}", outcome, subject, detail.empty() ? "" : ": ", detail);
  terminal_.Show({Printable(line) + "\n", boost::json::object{{"outcome", outcome},
                                                              {"subject", Printable(subject)},
                                                              {"detail", Printable(detail)}}});
}

}  // namespace tarn::cli
