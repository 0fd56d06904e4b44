#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "cli/settings.h"

namespace tarn::cli {

// A new catalog, or the default catalog of a new project. Locations are as typed.
struct CatalogOptions {
  std::optional<std::string> warehouse;
  std::vector<std::string> allowed_locations;
  bool case_insensitive = false;
  std::vector<std::string> storage;  // Each KEY=VALUE or KEY=@FILE.
};

struct CreateProject {
  std::string id;
  CatalogOptions options;
};
struct ListProjects {
  bool json = false;
};
struct DeleteProject {
  std::string id;
};

// From here on, leaving out the project means the server's default one.
struct CreateCatalog {
  std::optional<std::string> project;
  std::string name;
  CatalogOptions options;
};
struct ListCatalogs {
  std::optional<std::string> project;
  bool json = false;
};
struct UpdateCatalog {
  std::optional<std::string> project;
  std::string name;
  std::vector<std::string> storage;
};
struct DeleteCatalog {
  std::optional<std::string> project;
  std::string name;
};

struct IssueToken {
  std::optional<std::string> subject;
  std::optional<std::chrono::seconds> lifetime;
};
struct RotateKey {
  bool revoke = false;
};
struct CreateAccount {
  std::optional<std::string> project;
  std::string name;
};
struct CreateSecret {
  std::string email;
};

// What has a policy: something in a catalog, or without a name the project itself.
struct PolicyTarget {
  std::optional<std::string> project;
  std::optional<std::string> catalog;
  std::string kind;  // namespace, table or view.
  std::string name;  // Its parts are joined by dots.
};

// Roles and members are as typed.
struct RoleChange {
  std::string role;
  std::string member;
  PolicyTarget target;
};
struct GrantRole : RoleChange {};
struct RevokeRole : RoleChange {};
struct ShowPolicy {
  PolicyTarget target;
};

struct Membership {
  std::string group;
  std::string member;
};
struct AddToGroup : Membership {};
struct RemoveFromGroup : Membership {};
struct ListGroups {};

struct ShowAudit {
  std::optional<std::string> project;  // Here, all of them if left out.
  std::string after = "0";
  bool json = false;
};

struct OpenClusterShell {
  std::optional<std::string> project;
  std::string region;  // Empty for whichever has a cluster of that name.
  std::string name;
  std::vector<std::string> words;  // A program and its arguments; none for a prompt.
};

struct CatalogChoice {
  std::optional<std::string> project;
  std::optional<std::string> catalog;  // The project's default one if left out.
};

// How to sign in to another REST catalog, and which of its catalogs to read.
struct RestSourceOptions {
  std::optional<std::string> warehouse;
  std::optional<std::string> token_file;
  std::optional<std::string> credential_file;
  std::optional<std::string> token_url;
  std::string scope = "catalog";
  std::vector<std::string> headers;
};

struct Import {
  std::string source;  // A REST catalog's URL, a folder, or a metadata file.
  CatalogChoice target;
  std::string into;  // A dotted namespace, to go before every name.
  bool dry_run = false;
  RestSourceOptions rest;
};
struct ListImported {
  CatalogChoice target;
  bool json = false;
};
struct HandOver {
  CatalogChoice target;
  std::vector<std::string> names;
  bool all = false;
};

// By the keys that the server knows.
using UpkeepSettings = std::map<std::string, std::int64_t>;

struct RunUpkeep {
  PolicyTarget table;
  std::string task;
  UpkeepSettings settings;
  bool dry_run = false;
  bool no_writers = false;
  bool spark = false;
  bool json = false;
};
struct ShowHealth {
  PolicyTarget table;
  bool json = false;
};
struct ListUpkeepRuns {
  PolicyTarget table;
  bool json = false;
};
struct CancelUpkeep {
  PolicyTarget table;
};
struct RollBackTable {
  PolicyTarget table;
  std::optional<std::int64_t> snapshot;
  std::optional<Timestamp> time;
};
struct SetUpkeepPolicy {
  PolicyTarget target;
  std::string state;
  UpkeepSettings settings;
};
struct ShowUpkeepPolicy {
  PolicyTarget target;
  bool json = false;
};

struct ListDropped {
  CatalogChoice catalog;
  bool json = false;
};
struct DroppedChoice {
  CatalogChoice catalog;
  std::string name;
  std::optional<std::int64_t> id;
};
struct RestoreDropped : DroppedChoice {
  std::string as;
};
struct ForgetDropped : DroppedChoice {
  bool all = false;
};

// What a running server is asked to do.
using AdminCommand =
    std::variant<CreateProject, ListProjects, DeleteProject, CreateCatalog, ListCatalogs,
                 UpdateCatalog, DeleteCatalog, IssueToken, RotateKey, CreateAccount, CreateSecret,
                 GrantRole, RevokeRole, ShowPolicy, AddToGroup, RemoveFromGroup, ListGroups,
                 ShowAudit, OpenClusterShell, Import, ListImported, HandOver, RunUpkeep, ShowHealth,
                 ListUpkeepRuns, CancelUpkeep, RollBackTable, SetUpkeepPolicy, ShowUpkeepPolicy,
                 ListDropped, RestoreDropped, ForgetDropped>;

// Holds no text back.
using Printer = std::function<void(std::string_view)>;

struct ServeCommand {};

struct EnvCommand {
  std::optional<std::string> subject;  // An address, or an account's name in the default project.
  std::vector<std::string> direct;
  std::optional<std::string> url;
  std::optional<std::string> out;
};

struct InstallCommand {
  std::vector<std::string> parts;
};

struct BackUp {
  std::string file;
};
struct Restore {
  std::string file;
};
struct MoveStore {};
using StoreCommand = std::variant<BackUp, Restore, MoveStore>;

// Help, or the version.
struct ShowText {
  std::string text;
};

struct Invocation {
  std::variant<ShowText, ServeCommand, EnvCommand, InstallCommand, StoreCommand, AdminCommand>
      command;
  GivenSettings flags;
};

}  // namespace tarn::cli
