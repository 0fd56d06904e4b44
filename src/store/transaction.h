#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

namespace tarn::store {

// A value bound to ?1, ?2, … of a statement. It refers to text without owning it.
struct Parameter {
  using Value = std::variant<std::monostate, std::int64_t, std::string_view>;

  template <class T>
  static Value Of(const T& value) {
    if constexpr (std::is_enum_v<T> || std::integral<T>) {
      return static_cast<std::int64_t>(value);
    } else if constexpr (std::same_as<T, Timestamp>) {
      return ToMillis(value);
    } else {
      return std::string_view(value);
    }
  }

  template <class T>
  static Value Of(const std::optional<T>& value) {
    return value ? Of(*value) : Value();
  }
};

// One row of a result, valid during the call that it is passed to.
class Row {
 public:
  virtual ~Row() = default;
  virtual bool IsNull(int column) const = 0;
  virtual std::int64_t Integer(int column) const = 0;
  virtual std::string Text(int column) const = 0;

  Timestamp Time(int column) const { return FromMillis(Integer(column)); }

  template <class T>
  T As(int column) const {
    return static_cast<T>(Integer(column));
  }
};

// Runs SQL inside one open transaction. Only the files of this folder write SQL, in the dialect
// that SQLite and PostgreSQL have in common. Every failure is kIo.
class Transaction {
 public:
  using OnRow = std::function<void(const Row&)>;

  virtual ~Transaction() = default;

  // Returns the number of rows changed, for a statement that changes any.
  virtual Result<std::int64_t> Run(std::string_view sql, std::span<const Parameter::Value> values,
                                   const OnRow& on_row) = 0;

  template <class... Args>
  Result<std::int64_t> Count(std::string_view sql, const Args&... args) {
    return Run(sql, Bind(args...), nullptr);
  }

  template <class... Args>
  Status Execute(std::string_view sql, const Args&... args) {
    TARN_TRY(Count(sql, args...));
    return {};
  }

  template <class T, class... Args>
  Result<std::vector<T>> All(T (*read)(const Row&), std::string_view sql, const Args&... args) {
    std::vector<T> rows;
    TARN_TRY(Run(sql, Bind(args...), [&](const Row& row) { rows.push_back(read(row)); }));
    return rows;
  }

  // For a statement that gives at most one row.
  template <class T, class... Args>
  Result<std::optional<T>> One(T (*read)(const Row&), std::string_view sql, const Args&... args) {
    std::optional<T> found;
    TARN_TRY(Run(sql, Bind(args...), [&](const Row& row) { found = read(row); }));
    return found;
  }

  template <class... Args>
  Result<bool> Any(std::string_view sql, const Args&... args) {
    bool found = false;
    TARN_TRY(Run(sql, Bind(args...), [&](const Row& /*row*/) { found = true; }));
    return found;
  }

  // For an INSERT that ends in `RETURNING id`.
  template <class Id, class... Args>
  Result<Id> Insert(std::string_view sql, const Args&... args) {
    Id id{};
    TARN_TRY(Run(sql, Bind(args...), [&](const Row& row) { id = row.As<Id>(0); }));
    return id;
  }

 private:
  template <class... Args>
  static std::array<Parameter::Value, sizeof...(Args)> Bind(const Args&... args) {
    return {Parameter::Of(args)...};
  }
};

inline std::string FirstText(const Row& row) { return row.Text(0); }
inline std::int64_t FirstInteger(const Row& row) { return row.Integer(0); }

}  // namespace tarn::store
