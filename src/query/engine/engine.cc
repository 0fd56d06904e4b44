#include "query/engine/engine.h"

#include <algorithm>
#include <csignal>
#include <functional>
#include <set>
#include <thread>
#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/object.h"
#include "base/json/parse.h"
#include "base/text.h"

namespace tarn::query {
namespace {

constexpr std::size_t kMaxWorkerReplyBytes = 64 * kMiB;

// All of a worker's memory is new, and taking it 4 KiB at a time costs a large join a quarter of
// its time. So malloc asks for huge pages, which needs each of its heaps to be whole from the
// start.
constexpr std::string_view kWorkerAllocator =
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864:"
    "glibc.malloc.mmap_threshold=33554432";

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

Cells ToCells(const boost::json::array& rows) {
  Cells cells;
  cells.reserve(rows.size());
  for (const boost::json::value& row : rows) {
    std::vector<Cell>& converted = cells.emplace_back();
    for (const boost::json::value& cell : row.as_array()) {
      converted.push_back(cell.is_null() ? Cell() : Cell(cell.as_string()));
    }
  }
  return cells;
}

// A worker reads users' files, so it is not trusted to claim, say, a conflict or no code at all.
ErrorCode WorkerCode(std::int64_t number) {
  using enum ErrorCode;
  for (const ErrorCode code : {kInvalidArgument, kTooLarge, kIo}) {
    if (std::cmp_equal(number, std::to_underlying(code))) return code;
  }
  return kInternal;
}

// The server's end of the conversation that worker/main.cc describes.
class WorkerProcess final : public Worker {
 public:
  using GiveBack = std::function<void(std::unique_ptr<Child>)>;

  WorkerProcess(std::unique_ptr<Child> supervisor, GiveBack give_back, Lease lease)
      : supervisor_(std::move(supervisor)),
        give_back_(std::move(give_back)),
        lease_(std::move(lease)),
        folders_{lease_.scratch} {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() override {
    if (in_step_ && supervisor_->WriteLine("")) give_back_(std::move(supervisor_));
  }

  Status Confine(const std::vector<std::filesystem::path>& files) override {
    boost::json::array paths;
    for (const std::filesystem::path& file : files) {
      paths.emplace_back(file.native());
      folders_.insert(file.parent_path());
    }
    return Tell({{"do", "confine"}, {"files", std::move(paths)}});
  }

  Result<Cells> Run(std::string_view sql) override {
    const boost::json::value reply = TARN_TRY(Ask({{"do", "run"}, {"sql", sql}}));
    return ToCells(reply.at("rows").as_array());
  }

  Status Export(std::string_view sql, const std::filesystem::path& file,
                std::uint64_t max_bytes) override {
    return Tell({{"do", "export"}, {"sql", sql}, {"file", file.native()}, {"limit", max_bytes}});
  }

  Status Check(std::string_view sql, const std::vector<std::string>& relations) override {
    return Tell({{"do", "check"}, {"sql", sql}, {"relations", ToJson(relations)}});
  }

 private:
  Status Tell(boost::json::object request) {
    TARN_TRY(Ask(std::move(request)));
    return {};
  }

  Result<boost::json::value> Ask(boost::json::object request) {
    request["scratch"] = lease_.scratch.native();
    const std::string sent = boost::json::serialize(request);
    if (!IsUtf8(sent)) return Invalid("The query or the name of a file is not valid UTF-8");
    in_step_ = false;
    Result<std::string> line = Exchange(sent);
    if (lease_.stop.stop_requested()) return Invalid("The query was stopped");
    in_step_ = line.has_value();
    boost::json::value reply = TARN_TRY(ParseJson(TARN_TRY(std::move(line))));
    const boost::json::value* message = reply.as_object().if_contains("error");
    if (message == nullptr) return reply;
    return Fail(WorkerCode(reply.at("code").as_int64()), "{}",
                WithoutFolders(std::string(message->as_string())));
  }

  Result<std::string> Exchange(std::string_view request) {
    // Not Child's own SIGKILL, after which nobody would wait for the fork to end.
    const std::stop_callback on_stop(lease_.stop, [this] { kill(supervisor_->id(), SIGTERM); });
    TARN_TRY(supervisor_->WriteLine(request));
    return supervisor_->ReadLine(kMaxWorkerReplyBytes);
  }

  std::string WithoutFolders(std::string message) const {
    for (const std::string& folder : folders_) {
      if (folder.size() > 1) message = ReplaceAll(message, fmt::format("{}/", folder), "");
    }
    return message;
  }

  std::unique_ptr<Child> supervisor_;
  GiveBack give_back_;
  bool in_step_ = true;  // Whether the supervisor has answered all that it was asked.
  Lease lease_;
  std::set<std::string, std::greater<>> folders_;  // Each before its parent.
};

}  // namespace

Engine::Engine(EngineOptions options) : options_(std::move(options)) {}

Result<std::unique_ptr<Worker>> Engine::Start(const Lease& lease) {
  return std::make_unique<WorkerProcess>(TARN_TRY(TakeSupervisor()),
                                         std::bind_front(&Engine::GiveBack, this), lease);
}

Status Engine::Prepare() {
  GiveBack(TARN_TRY(TakeSupervisor()));
  return {};
}

void Engine::GiveBack(std::unique_ptr<Child> supervisor) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(supervisor));
}

Result<std::unique_ptr<Child>> Engine::TakeSupervisor() {
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto& supervisor) { return !supervisor->IsRunning(); });
    if (!idle_.empty()) {
      std::unique_ptr<Child> supervisor = std::move(idle_.back());
      idle_.pop_back();
      return supervisor;
    }
  }
  const unsigned threads =
      options_.threads != 0 ? options_.threads : std::max(1U, std::thread::hardware_concurrency());
  return Child::Spawn({.program = options_.worker,
                       .arguments = {std::to_string(options_.memory_bytes),
                                     std::to_string(options_.spill_bytes), std::to_string(threads)},
                       .environment = {std::string(kWorkerAllocator)}});
}

std::string SqlString(std::string_view text) {
  std::string quoted = "'" + ReplaceAll(text, "'", "''") + "'";
  if (!text.contains('\0')) return quoted;
  return "(" + ReplaceAll(quoted, std::string_view("\0", 1), "' || chr(0) || '") + ")";
}

std::string SqlName(std::string_view name) { return '"' + ReplaceAll(name, "\"", "\"\"") + '"'; }

}  // namespace tarn::query
