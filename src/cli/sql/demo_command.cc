#include "cli/sql/demo_command.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "cli/sql/query.h"
#include "cli/sql/result_printer.h"

namespace tarn::cli {
namespace {

struct DemoStep {
  std::string_view doing;
  std::string_view sql;
};

// Orders arrive a week at a time, so that the table has a history and small files to compact.
constexpr auto kDemoSteps = std::to_array<DemoStep>({
    {"Making products", R"sql(
CREATE TABLE products OPTIONS (description = 'What the shop sells') AS
SELECT position + 1 AS product_id, item.name, item.category, CAST(item.price AS NUMERIC) AS price
FROM UNNEST([
  STRUCT('Tent' AS name, 'Shelter' AS category, '249.00' AS price), ('Tarp', 'Shelter', '59.50'),
  ('Sleeping bag', 'Sleep', '139.00'), ('Mat', 'Sleep', '44.90'), ('Stove', 'Kitchen', '69.00'),
  ('Kettle', 'Kitchen', '24.50'), ('Flask', 'Kitchen', '19.90'), ('Boots', 'Clothing', '159.00'),
  ('Jacket', 'Clothing', '189.00'), ('Socks', 'Clothing', '12.00'), ('Map', 'Finding', '9.90'),
  ('Compass', 'Finding', '29.00')]) AS item WITH OFFSET AS position)sql"},
    {"Making customers", R"sql(
CREATE TABLE customers OPTIONS (description = 'Who buys') AS
SELECT id AS customer_id, CONCAT('Customer ', CAST(id AS STRING)) AS name,
  ['Norway', 'Canada', 'Chile', 'Japan', 'Kenya', 'Norway', 'Canada'][OFFSET(MOD(id, 7))] AS country,
  DATE_SUB(CURRENT_DATE(), INTERVAL 60 + MOD(id * 37, 900) DAY) AS joined
FROM UNNEST(GENERATE_ARRAY(1, 200)) AS id)sql"},
    {"Taking eight weeks of orders", R"sql(
DECLARE week INT64 DEFAULT 0;
CREATE TABLE orders (
  order_id INT64 NOT NULL,
  ordered_at TIMESTAMP NOT NULL,
  customer_id INT64,
  product_id INT64,
  quantity INT64,
  amount NUMERIC OPTIONS (description = 'The price times the quantity')
) PARTITION BY TIMESTAMP_TRUNC(ordered_at, MONTH) OPTIONS (description = 'One row for each sale');
WHILE week < 8 DO
  IF week = 3 THEN
    ALTER TABLE orders ADD COLUMN returned BOOL OPTIONS (description = 'Set if it came back');
    UPDATE orders SET returned = TRUE WHERE MOD(order_id, 41) = 0;
  END IF;
  INSERT INTO orders (order_id, ordered_at, customer_id, product_id, quantity, amount)
  SELECT week * 10000 + n,
    TIMESTAMP_SUB(TIMESTAMP_TRUNC(CURRENT_TIMESTAMP(), MINUTE),
                  INTERVAL (8 - week) * 10080 - DIV(n * 10080, 1000 + week * 250) MINUTE),
    1 + MOD(n * 53 + week, 200), product_id, 1 + MOD(n, 3), price * (1 + MOD(n, 3))
  FROM UNNEST(GENERATE_ARRAY(1, 1000 + week * 250)) AS n
  JOIN products ON product_id = 1 + MOD(n * 7 + DIV(n * n, 11), 12);
  SET week = week + 1;
END WHILE)sql"},
    {"Making a view", R"sql(
CREATE VIEW revenue_by_category AS
SELECT category, COUNT(*) AS orders, SUM(amount) AS revenue
FROM orders JOIN products USING (product_id)
WHERE returned IS NULL
GROUP BY category)sql"},
});

bool IsPlainName(std::string_view name) {
  return std::isalpha(static_cast<unsigned char>(name.front())) != 0 &&
         std::ranges::all_of(name,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

}  // namespace

Status Execute(const FillDemo& command, AdminClient& client, Terminal& terminal) {
  if (!IsPlainName(command.space)) {
    return Invalid("The demo's namespace is a letter, and then letters, digits and underscores");
  }
  const auto ignore = [](const boost::json::value& /*page*/) { return Status(); };
  const std::string create =
      fmt::format("CREATE SCHEMA `{}` OPTIONS (description = 'Made-up sales of an outdoor shop')",
                  command.space);
  const Status created = RunQuery(create, {command.project}, client, terminal, ignore);
  if (FailedWith(created, ErrorCode::kCommitConflict)) {
    return Fail(ErrorCode::kAlreadyExists,
                "The namespace {} exists, and is left alone. --namespace names another",
                command.space);
  }
  TARN_TRY(created);
  for (const auto& [doing, sql] : kDemoSteps) {
    terminal.Progress(std::string(doing));
    TARN_TRY(
        RunQuery(std::string(sql), {command.project, command.space}, client, terminal, ignore));
  }

  const std::string query =
      fmt::format("SELECT * FROM {}{}.revenue_by_category ORDER BY revenue DESC",
                  command.project ? *command.project + "." : "", command.space);
  terminal.Show({fmt::format("The namespace {} now has the tables orders, products and customers, "
                             "and a view.\n\n$ tarn sql '{}'\n",
                             command.space, query),
                 boost::json::object{{"namespace", command.space}, {"query", query}}});
  if (terminal.json()) return {};
  TARN_TRY(RunQuery(query, {command.project}, client, terminal, ResultPrinter(terminal, false)));
  terminal.Print("\n`tarn sql` gives a prompt, and `tarn console` a link to the console.\n");
  return {};
}

}  // namespace tarn::cli
