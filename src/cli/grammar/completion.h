#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/grammar/grammar.h"

namespace tarn::cli {

// A shell calls `tarn __complete WORDS...`, of which the last is being typed and may be empty.
constexpr std::string_view kCompleteWord = "__complete";

// Prints a candidate a line: commands, flags, or names that the server has.
Invocation Complete(const CLI::App& root, std::span<const std::string> words);

void AddCompletionCommand(Grammar& grammar);

}  // namespace tarn::cli
