// Headers that `./run tidy` parses once for all files.
#include <algorithm>
#include <chrono>
#include <expected>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>
#include <thread>
#include <variant>

#include <boost/json.hpp>
#include <fmt/format.h>
#include <gmock/gmock.h>
