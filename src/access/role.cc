#include "access/role.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"

namespace tarn::access {
namespace {

// Each item is a kind of resource, a space, and verbs separated by commas.
using Rights = std::vector<std::string_view>;

Rights operator+(Rights a, const Rights& b) {
  a.append_range(b);
  return a;
}

Role MakeRole(std::string_view name, std::string_view title, const Rights& rights) {
  std::set<std::string> permissions;
  for (const std::string_view item : rights) {
    const std::size_t space = item.find(' ');
    for (const std::string_view verb : Split(item.substr(space + 1), ',')) {
      permissions.insert(fmt::format("{}.{}", item.substr(0, space), verb));
    }
  }
  return {.name = fmt::format("roles/{}", name),
          .title = std::string(title),
          .permissions = {permissions.begin(), permissions.end()},
          .etag = "AA=="};
}

// Gathers roles, service by service, and with them what the three basic roles take from each.
class RoleBook {
 public:
  RoleBook() {
    AddBigQuery();
    AddBigLake();
    AddStorage();
    AddDataproc();
    AddIam();
    Add("viewer", "Viewer", viewer_);
    Add("editor", "Editor", viewer_ + editor_);
    Add("owner", "Owner", everything_ + Rights{"logging.privateLogEntries list"});
    std::ranges::sort(roles_, {}, &Role::name);
  }

  const std::vector<Role>& roles() const { return roles_; }

 private:
  Rights Add(std::string_view name, std::string_view title, const Rights& rights) {
    roles_.push_back(MakeRole(name, title, project_ + rights));
    everything_.append_range(rights);
    return rights;
  }

  void AddBigQuery() {
    const Rights metadata =
        Add("bigquery.metadataViewer", "BigQuery Metadata Viewer",
            {"bigquery.datasets get,getIamPolicy", "bigquery.tables get,list,getIamPolicy"});
    const Rights view = Add("bigquery.dataViewer", "BigQuery Data Viewer",
                            metadata + Rights{"bigquery.tables getData,export"});
    const Rights edit = Add("bigquery.dataEditor", "BigQuery Data Editor",
                            view + Rights{"bigquery.datasets create",
                                          "bigquery.tables create,update,updateData,delete"});
    const Rights own = Add("bigquery.dataOwner", "BigQuery Data Owner",
                           edit + Rights{"bigquery.datasets update,delete,setIamPolicy",
                                         "bigquery.tables setIamPolicy"});
    const Rights run = Add("bigquery.jobUser", "BigQuery Job User", {"bigquery.jobs create"});
    const Rights use =
        Add("bigquery.user", "BigQuery User",
            run + Rights{"bigquery.jobs list", "bigquery.datasets create,get,getIamPolicy",
                         "bigquery.tables list", "bigquery.readsessions create,getData,update"});
    Add("bigquery.admin", "BigQuery Admin",
        own + use +
            Rights{"bigquery.jobs get,listAll,update,delete",
                   "bigquery.connections create,get,list,update,delete,use"});
    viewer_.append_range(view + run + Rights{"bigquery.jobs get,list"});
    editor_.append_range(edit + use + Rights{"bigquery.datasets update,delete"});
  }

  void AddBigLake() {
    const Rights metadata =
        Add("biglake.metadataViewer", "BigLake Metadata Viewer",
            {"biglake.catalogs get,list,getIamPolicy", "biglake.namespaces get,list,getIamPolicy",
             "biglake.tables get,list,getIamPolicy"});
    const Rights view =
        Add("biglake.viewer", "BigLake Viewer", metadata + Rights{"biglake.tables getData"});
    const Rights edit = Add("biglake.editor", "BigLake Editor",
                            view + Rights{"biglake.catalogs create,update,delete",
                                          "biglake.namespaces create,update,delete",
                                          "biglake.tables create,update,updateData,delete"});
    Add("biglake.admin", "BigLake Admin",
        edit + Rights{"biglake.catalogs setIamPolicy", "biglake.namespaces setIamPolicy",
                      "biglake.tables setIamPolicy,register"});
    viewer_.append_range(view);
    editor_.append_range(edit);
  }

  void AddStorage() {
    const Rights view =
        Add("storage.objectViewer", "Storage Object Viewer", {"storage.objects get,list"});
    const Rights use = Add("storage.objectUser", "Storage Object User",
                           view + Rights{"storage.objects create,delete,update,move,restore"});
    const Rights objects =
        Add("storage.objectAdmin", "Storage Object Admin",
            use + Rights{"storage.objects getIamPolicy,setIamPolicy,setRetention"});
    const Rights buckets = {"storage.buckets create,get,list,update,delete"};
    Add("storage.admin", "Storage Admin",
        objects + buckets + Rights{"storage.buckets getIamPolicy,setIamPolicy"});
    viewer_.append_range(view + Rights{"storage.buckets get,list"});
    editor_.append_range(use + buckets);
  }

  void AddDataproc() {
    AddUnlisted("dataproc.worker", "Dataproc Worker",
                {"dataproc.agents create,get,list,update,delete",
                 "dataproc.tasks lease,listInvalidatedLeases,reportStatus", "storage.buckets get",
                 "storage.objects create,get,list,update,delete"});
    editor_.append_range(Add("dataproc.editor", "Dataproc Editor",
                             {"dataproc.clusters create,get,list,update,delete,use",
                              "dataproc.jobs create,get,list,update,cancel,delete",
                              "dataproc.batches create,get,list,cancel,delete",
                              "dataproc.operations get,list,cancel,delete"}));
    viewer_.append_range(Rights{"dataproc.clusters get,list", "dataproc.jobs get,list",
                                "dataproc.batches get,list", "dataproc.operations get,list"});
  }

  void AddIam() {
    const Rights accounts = {"iam.serviceAccounts get,list"};
    editor_.append_range(Add("iam.serviceAccountUser", "Service Account User",
                             accounts + Rights{"iam.serviceAccounts actAs"}));
    editor_.append_range(
        Add("iam.serviceAccountAdmin", "Service Account Admin",
            accounts + Rights{"iam.serviceAccounts create,update,enable,disable,delete"}));
    editor_.append_range(
        Add("iam.serviceAccountKeyAdmin", "Service Account Key Admin",
            accounts + Rights{"iam.serviceAccountKeys create,get,list,enable,disable,delete"}));
    Add("iam.roleAdmin", "Role Administrator",
        {"iam.roles create,get,list,update,delete", "resourcemanager.projects getIamPolicy"});
    Add("resourcemanager.projectIamAdmin", "Project IAM Admin",
        {"resourcemanager.projects getIamPolicy,setIamPolicy"});
    viewer_.append_range(accounts + Rights{"iam.serviceAccountKeys get,list", "iam.roles get,list",
                                           "resourcemanager.projects getIamPolicy",
                                           "serviceusage.services get,list"});
    editor_.emplace_back("serviceusage.services enable");
  }

  // Its holder cannot see the project itself, as the holder of any other role can.
  void AddUnlisted(std::string_view name, std::string_view title, const Rights& rights) {
    roles_.push_back(MakeRole(name, title, rights));
    everything_.append_range(rights);
  }

  const Rights project_ = {"resourcemanager.projects get,list"};
  Rights viewer_;
  Rights editor_;  // Beyond the viewer's.
  Rights everything_;
  std::vector<Role> roles_;
};

}  // namespace

std::span<const Role> PredefinedRoles() {
  static const RoleBook book;
  return book.roles();
}

const Role* FindPredefinedRole(std::string_view name) {
  const auto found = std::ranges::find(PredefinedRoles(), name, &Role::name);
  return found == PredefinedRoles().end() ? nullptr : &*found;
}

std::span<const std::string> KnownPermissions() {
  return FindPredefinedRole("roles/owner")->permissions;
}

}  // namespace tarn::access
