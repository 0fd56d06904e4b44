#include "maintenance/packing.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "base/text.h"

namespace tarn::maintenance {
namespace {

using Tasks = std::vector<const scan::FileTask*>;

// Rewriting a file no larger than this costs little, however often.
constexpr std::int64_t kTriflingBytes = 4 * kMiB;

// Iceberg's own threshold, as a share of a file's rows.
constexpr double kHeavyShareOfDeletes = 0.3;

// Manifests are clients' word, and sums of these must not overflow.
std::int64_t BytesOf(const scan::FileTask& task) {
  return std::clamp<std::int64_t>(task.data.file().file_size_in_bytes, 0, std::int64_t{1} << 40);
}

// As text, since NaN is a partition like any other, and -0 is not 0.
std::string PartitionText(const iceberg::DataFile& file) {
  std::string text;
  for (const auto& [id, value] : file.partition) {
    const auto spell = []<class T>(const T& each) -> std::string {
      if constexpr (std::is_same_v<T, std::monostate>) {
        return "";
      } else {
        return fmt::format("={}", each);
      }
    };
    const std::string spelled = std::visit(spell, value);
    text += fmt::format("{}:{}:{}", id, spelled.size(), spelled);
  }
  return text;
}

class Packer {
 public:
  Packer(std::int64_t target_bytes, const Rules& rules) : target_(target_bytes), rules_(rules) {}

  bool Wants(const scan::FileTask& task) const {
    return CanRewrite(task) && (IsSmallFile(task.data.file(), target_) || HasHeavyDeletes(task));
  }

  void AddPartition(Tasks tasks) {
    const auto is_heavy = [&](const scan::FileTask* task) { return HasHeavyDeletes(*task); };
    if (std::ssize(tasks) < rules_.min_files && std::ranges::none_of(tasks, is_heavy)) return;
    if (!rules_.thorough) LeaveOutGiants(tasks);
    std::ranges::sort(tasks, {}, [](const scan::FileTask* task) {
      return std::tuple(task->data.entry->sequence_number, -task->position.manifest,
                        task->position.entry);
    });
    Bin bin;
    for (const scan::FileTask* task : tasks) {
      if (bin.bytes + BytesOf(*task) > target_ || bin.tasks.size() == kMaxFilesPerCommit) {
        Close(std::exchange(bin, {}));
      }
      bin.spec = task->data.spec_id;
      bin.tasks.push_back(*task);
      bin.bytes += BytesOf(*task);
    }
    Close(std::move(bin));
  }

  std::vector<Bin> Finish() && { return std::move(bins_); }

 private:
  bool HasHeavyDeletes(const scan::FileTask& task) const {
    if (task.deletes.empty()) return false;
    if (rules_.thorough || std::ssize(task.deletes) >= rules_.min_files) return true;
    double deleted = 0;
    for (const scan::LiveFile& each : task.deletes) {
      if (each.file().referenced_data_file)
        deleted += static_cast<double>(each.file().record_count);
    }
    return deleted >= kHeavyShareOfDeletes * static_cast<double>(task.data.file().record_count);
  }

  // A file waits until the smaller ones beside it are as large together. Otherwise a stream's rows
  // would all be written again at every run.
  void LeaveOutGiants(Tasks& tasks) const {
    std::ranges::sort(tasks, {}, [](const scan::FileTask* task) { return BytesOf(*task); });
    std::int64_t smaller = 0;
    std::size_t worthwhile = 0;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (BytesOf(*tasks[i]) <= std::max(smaller, kTriflingBytes)) worthwhile = i + 1;
      smaller += BytesOf(*tasks[i]);
    }
    const auto giants = std::ranges::remove_if(tasks | std::views::drop(worthwhile),
                                               [&](auto* task) { return !HasHeavyDeletes(*task); });
    tasks.erase(giants.begin(), giants.end());
  }

  void Close(Bin bin) {
    if (bin.tasks.empty() || (bin.tasks.size() == 1 && !HasHeavyDeletes(bin.tasks.front()))) return;
    if (!bins_.empty() && bin.bytes > rules_.budget_bytes - spent_) return;
    spent_ += bin.bytes;
    bins_.push_back(std::move(bin));
  }

  const std::int64_t target_;
  const Rules& rules_;
  std::int64_t spent_ = 0;
  std::vector<Bin> bins_;
};

}  // namespace

bool IsSmallFile(const iceberg::DataFile& file, std::int64_t target_bytes) {
  return file.file_size_in_bytes < target_bytes / 4 * 3;
}

bool CanRewrite(const scan::FileTask& task) {
  const auto is_readable = [](const scan::LiveFile& live) {
    const iceberg::DataFile& file = live.file();
    return (EqualsIgnoringAsciiCase(file.format, "PARQUET") || scan::IsDeletionVector(file)) &&
           file.key_metadata.value_or("").empty();
  };
  return is_readable(task.data) && std::ranges::all_of(task.deletes, is_readable);
}

std::vector<Bin> PackBins(std::span<const scan::FileTask> tasks, std::int64_t target_bytes,
                          const Rules& rules) {
  // A file that is listed twice counts twice, and could not be removed from one bin alone.
  std::map<std::string_view, int> listings;
  for (const scan::FileTask& task : tasks) ++listings[task.data.file().path];

  Packer packer(target_bytes, rules);
  std::map<std::pair<iceberg::SpecId, std::string>, Tasks> partitions;
  for (const scan::FileTask& task : tasks) {
    if (!packer.Wants(task) || listings[task.data.file().path] > 1) continue;
    partitions[{task.data.spec_id, PartitionText(task.data.file())}].push_back(&task);
  }
  for (Tasks& partition : std::views::values(partitions)) packer.AddPartition(std::move(partition));
  return std::move(packer).Finish();
}

}  // namespace tarn::maintenance
