#include "cli/commands/name_commands.h"

#include <algorithm>
#include <cctype>

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/client/table.h"
#include "cli/settings/values.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// Each as an identifier, depth first. `space` may have no levels.
Status ListBeneath(const std::string& catalog, const std::vector<std::string>& space,
                   const std::string& kind, AdminClient& client, json::array& found) {
  const std::string joined = http::Escape(fmt::to_string(fmt::join(space, "\x1f")));
  if (kind != "namespace" && !space.empty()) {
    const std::string path = fmt::format("{}/namespaces/{}/{}s", catalog, joined, kind);
    for (json::value& each : TARN_TRY(client.List(path, "identifiers", kIcebergPaging))) {
      found.push_back(std::move(each));
    }
  }
  auto children = client.List(fmt::format("{}/namespaces?parent={}", catalog, joined), "namespaces",
                              kIcebergPaging);
  // Someone may have a namespace's tables, and no right to the namespace.
  if (kind != "namespace" && FailedWith(children, ErrorCode::kForbidden)) return {};
  for (const json::value& child : TARN_TRY(std::move(children))) {
    if (kind == "namespace") found.push_back(json::object{{"namespace", child}});
    const auto levels = TARN_TRY(FromJson<std::vector<std::string>>(child, "a namespace"));
    const Status listed = ListBeneath(catalog, levels, kind, client, found);
    if (!FailedWith(listed, ErrorCode::kForbidden)) TARN_TRY(listed);
  }
  return {};
}

std::vector<std::string> LevelsOf(const PolicyTarget& target) {
  if (target.name.empty()) return {};
  const std::vector<std::string_view> levels = Split(target.name, '.');
  return {levels.begin(), levels.end()};
}

std::string RestCatalogPath(const PolicyTarget& target, const AdminClient& client) {
  return RestPath({.project = target.project, .catalog = target.catalog}, client);
}

Result<json::value> FindMatches(const CatalogChoice& catalog, std::string_view text,
                                AdminClient& client) {
  return client.Call("GET", fmt::format("{}/search?limit=1000&text={}",
                                        CatalogPath(catalog, client), http::Escape(text)));
}

// A shell would give any other character a meaning.
bool IsPlainWord(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  });
}

}  // namespace

Result<Answer> Execute(const CreateNamespace& command, AdminClient& client) {
  Properties properties;
  if (command.location) properties["location"] = TARN_TRY(ParseLocation(*command.location, {}));
  const json::value reply = TARN_TRY(client.Call(
      "POST", RestCatalogPath(command.target, client) + "/namespaces",
      {{"namespace", ToJson(LevelsOf(command.target))}, {"properties", ToJson(properties)}}));
  return Answer{fmt::format("Created {}\n", DescribeTarget(command.target, client)), reply};
}

Result<Answer> Execute(const ListNames& command, AdminClient& client) {
  json::array found;
  TARN_TRY(ListBeneath(RestCatalogPath(command.target, client), LevelsOf(command.target),
                       command.kind, client, found));
  std::vector<Row> rows;
  for (std::string& name : TARN_TRY(ReadEach(JsonArray(found), DottedName))) {
    rows.push_back({std::move(name)});
  }
  return Answer{FormatTable({"NAME"}, rows), json::object{{command.kind + "s", std::move(found)}}};
}

Status Execute(const SearchNames& command, AdminClient& client, Terminal& terminal) {
  const json::value reply = TARN_TRY(FindMatches(command.catalog, command.text, client));
  std::vector<Row> rows;
  for (const json::value& match : TARN_TRY(Field<JsonArray>(reply, "matches"))) {
    std::string name = TARN_TRY(DottedName(match));
    rows.push_back({std::move(name), CellAt(match, "/kind")});
  }
  terminal.Show({FormatTable({"NAME", "KIND"}, rows), reply});
  if (TARN_TRY(Field<bool>(reply, "more"))) terminal.Remark("There are more: narrow the search\n");
  return {};
}

Result<Answer> Execute(const RenameEntry& command, AdminClient& client) {
  const PolicyTarget& from = command.target;
  TARN_TRY(client.Call(
      "POST", fmt::format("{}/{}s/rename", RestCatalogPath(from, client), from.kind),
      {{"source", IdentifierOf(from.name)}, {"destination", IdentifierOf(command.to)}}));
  return Answer{
      fmt::format("Renamed {} to {}\n", DescribeTarget(from, client), Printable(command.to)),
      IdentifierOf(command.to)};
}

Result<Answer> Execute(const Drop& command, AdminClient& client) {
  TARN_TRY(client.Call(
      "DELETE", RestPath(command.target, client) + (command.purge ? "?purgeRequested=true" : "")));
  return Answer{fmt::format("Dropped {}\n", DescribeTarget(command.target, client))};
}

Result<Answer> Execute(const CompleteName& command, AdminClient& client) {
  const json::value reply = TARN_TRY(FindMatches(command.catalog, command.typed, client));
  Answer answer;
  for (const json::value& match : TARN_TRY(Field<JsonArray>(reply, "matches"))) {
    std::string name = TARN_TRY(DottedName(match));
    const std::string kind = CellAt(match, "/kind");
    if (kind != command.kind && kind != "namespace") continue;
    if (kind != command.kind) name += '.';
    if (name.starts_with(command.typed) && IsPlainWord(name)) answer.text += name + "\n";
  }
  return answer;
}

}  // namespace tarn::cli
