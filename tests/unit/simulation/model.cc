#include "model.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace tarn::simulation {
namespace {

std::string Show(const World& world) {
  std::string text;
  for (const auto& [name, table] : world) {
    text += fmt::format(" {}(by {}, snapshots {}, marks {})", name, table.creator, table.snapshots,
                        table.marks);
  }
  return text.empty() ? " no tables" : text;
}

}  // namespace

void Model::Acknowledged(const Effect& effect) {
  worlds_ = After(effect);
  if (worlds_.empty()) throw Violation("A request was acknowledged that had to be refused");
}

void Model::InDoubt(const Effect& effect) { worlds_.merge(After(effect)); }

void Model::Refused(const Effect& effect) const {
  if (std::ranges::all_of(worlds_, [&](World world) { return effect(world); })) {
    throw Violation("A request was refused for no reason");
  }
}

void Model::Seen(const World& world) const {
  if (worlds_.contains(world)) return;
  std::string message = "The catalog has\n " + Show(world) + "\nbut should have one of";
  for (const World& possible : worlds_) message += "\n " + Show(possible);
  throw Violation(message);
}

void Model::SeenAfterRecovery(const World& world) {
  Seen(world);
  worlds_ = {world};
}

std::set<World> Model::After(const Effect& effect) const {
  std::set<World> next;
  for (World world : worlds_) {
    if (effect(world)) next.insert(std::move(world));
  }
  return next;
}

}  // namespace tarn::simulation
