#include "store/projects.h"

namespace tarn::store {
namespace {

ProjectRecord ReadProject(const Row& row) {
  return {.id = row.Text(0),
          .number = row.Integer(1),
          .display_name = row.Text(2),
          .created = row.Time(3)};
}

}  // namespace

Result<ProjectRecord> GetProject(Transaction& tx, std::string_view id) {
  auto project = TARN_TRY(tx.One(
      ReadProject, "SELECT id, number, display_name, created_ms FROM projects WHERE id = ?1", id));
  if (project) return *std::move(project);
  return Fail(ErrorCode::kNoSuchCatalog, "Project does not exist: {}", id);
}

Result<std::vector<ProjectRecord>> ListProjects(Transaction& tx) {
  return tx.All(ReadProject,
                "SELECT id, number, display_name, created_ms FROM projects ORDER BY id");
}

Status InsertProject(Transaction& tx, std::string_view id, Timestamp now,
                     std::string_view display_name) {
  return tx.Execute("INSERT INTO projects (id, created_ms, display_name) VALUES (?1, ?2, ?3)", id,
                    now, display_name);
}

Status DeleteProject(Transaction& tx, std::string_view id) {
  return tx.Execute("DELETE FROM projects WHERE id = ?1", id);
}

}  // namespace tarn::store
