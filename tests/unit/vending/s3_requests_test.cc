#include "base/crypto.h"
#include "samples.h"
#include "vending/s3/delete_list.h"
#include "vending/s3/operation.h"

namespace tarn::vending::s3 {
namespace {

using testing::ElementsAre;
using testing::Key;
using enum ErrorCode;

const storage::S3Site kOwnStore{.scheme = "http", .hosts = {"store:9000"}, .path_style = true};

Request To(std::string method, std::string_view path, decltype(Request::headers) headers = {},
           std::optional<std::string> body = {}) {
  return {std::move(method), fmt::format("http://store:9000{}", path), std::move(headers),
          std::move(body)};
}

Status Judge(const Request& request, const storage::Coverage& coverage = Writing({"s3://b/t"}),
             const storage::S3Site& site = kOwnStore) {
  return RequireCovered(TARN_TRY(Understand(request, site)), coverage);
}

std::string Deleting(Uris keys) {
  std::string xml = "<Delete>";
  for (const auto key : keys) xml += fmt::format("<Object><Key>{}</Key></Object>", key);
  return xml + "</Delete>";
}

TEST(S3Requests, OnlyAWriterChangesAnything) {
  for (const Request& read : {To("GET", "/b/t/f"), To("HEAD", "/b/t/f?partNumber=1"),
                              To("GET", "/b?list-type=2&prefix=t%2F"), To("HEAD", "/b")}) {
    EXPECT_THAT(Judge(read, Reading({"s3://b/t"})), IsOk()) << read.url;
  }
  for (const Request& write :
       {To("PUT", "/b/t/f?x-id=PutObject"), To("DELETE", "/b/t/f"), To("POST", "/b/t/f?uploads"),
        To("PUT", "/b/t/f?uploadId=u&partNumber=1"), To("POST", "/b/t/f?uploadId=u"),
        To("DELETE", "/b/t/f?uploadId=u"), To("GET", "/b/t/f?uploadId=u"),
        To("POST", "/b?delete", {}, Deleting({"t/f"}))}) {
    EXPECT_THAT(Judge(write), IsOk()) << write.url;
    EXPECT_THAT(Judge(write, Reading({"s3://b/t"})), FailsWith(kForbidden, "updateData"));
  }
}

TEST(S3Requests, OtherFoldersAreRefusedHoweverTheyAreSpelled) {
  for (const auto* path : {"/b/t2/f", "/b/t", "/c/t/f", "/b/T/f", "/b/t%252Ff", "/c?location"}) {
    EXPECT_THAT(Judge(To("GET", path)), FailsWith(kForbidden, "own files")) << path;
  }
  for (const auto* path :
       {"/b/t/../u/f", "/b/t/%2E%2e/u/f", "/b/t/..%5Cu", "/b/t/%20../u", "//b/t/f", "/b/t//f",
        "/b/t/a+b", "/b/t/%", "/b/t/%00", "/b/t/f#", "/"}) {
    EXPECT_THAT(Judge(To("GET", path)), FailsWith(kInvalidArgument)) << path;
  }
}

TEST(S3Requests, AListingStaysInOneFolderAndOutOfItsHoles) {
  const auto coverage = Reading({"s3://b/t"}, {"s3://b/t/data/inner"});
  const auto list = [&](std::string_view query) {
    return Judge(To("GET", fmt::format("/b?{}", query)), coverage);
  };
  EXPECT_THAT(list("prefix=t/metadata/"), IsOk());
  EXPECT_THAT(list("prefix=t/data/inner2"), IsOk());
  for (const auto* query : {"list-type=2", "prefix=t", "prefix=t/", "prefix=t/data/inner",
                            "prefix=t/data/inner/x", "prefix=t/metadata/&versions"}) {
    EXPECT_THAT(list(query), FailsWith(kForbidden)) << query;
  }
  EXPECT_THAT(list("prefix=t/metadata/&%70refix="), FailsWith(kInvalidArgument, "twice"));
}

TEST(S3Requests, NothingButObjectsIsSigned) {
  for (const Request& request :
       {To("PUT", "/b/t/f?acl"), To("GET", "/b/t/f?versionId=1"),
        To("DELETE", "/b/t/f?versionId=1"), To("PUT", "/b/t/f?retention"),
        To("POST", "/b/t/f?select"), To("PUT", "/b"), To("DELETE", "/b"), To("POST", "/b"),
        To("GET", "/b?policy"), To("GET", "/b?uploads"), To("put", "/b/t/f"),
        To("PUT", "/b/t/f?partNumber=1"), To("GET", "/b/t/f?=")}) {
    EXPECT_THAT(Judge(request), FailsWith(kForbidden, "signs only")) << request.url;
  }
  for (const auto* name : {"X-Amz-Acl", "x-amz-grant-read", "x-amz-object-lock-mode", "x-amz-date",
                           "X-Amz-Meta-Snowball-Auto-Extract", "x-minio-force-delete"}) {
    EXPECT_THAT(Judge(To("PUT", "/b/t/f", {{name, "public-read"}})),
                FailsWith(kForbidden, "header"));
  }
  EXPECT_THAT(Judge(To("PUT", "/b/t/f", {{"x-amz-meta-a", "1\nhost:elsewhere"}})),
              FailsWith(kInvalidArgument));
}

TEST(S3Requests, ACopyNeedsItsSourceAndSignsIt) {
  const auto copy = [](const char* source) {
    return To("PUT", "/b/t/g", {{"X-Amz-Copy-Source", source}, {"Range", "bytes=0-1"}});
  };
  EXPECT_THAT(Judge(copy("/b/t/f")), IsOk());
  EXPECT_THAT(Judge(copy("b%2Ft%2Ff")), IsOk());
  EXPECT_THAT(Must(Understand(copy("b/t/f"), kOwnStore)).call.headers,
              ElementsAre(Key("x-amz-content-sha256"), Key("x-amz-copy-source")));
  for (const auto* source : {"b/u/f", "c/t/f", "b/t/f?versionId=1", "b/t/../u/f", "//b/t/f", "b"}) {
    EXPECT_THAT(Judge(copy(source)), testing::Not(IsOk())) << source;
  }
  Request twice = copy("b/t/f");
  twice.headers.emplace_back("x-amz-copy-source", "b/u/f");
  EXPECT_THAT(Judge(twice), FailsWith(kInvalidArgument, "two values"));
}

TEST(S3Requests, ADeletionOfManyIsBoundToItsList) {
  const std::string body = Deleting({"t/a", "t/b"});
  EXPECT_EQ(Must(Understand(To("POST", "/b?delete", {}, body), kOwnStore))
                .call.headers.at("x-amz-content-sha256"),
            Hex(Sha256(body)));
  EXPECT_THAT(Judge(To("POST", "/b?delete", {{"x-amz-content-sha256", "UNSIGNED-PAYLOAD"}}, body)),
              FailsWith(kForbidden, "SHA-256"));
  EXPECT_THAT(Judge(To("POST", "/b?delete")), FailsWith(kForbidden, "body"));
  EXPECT_THAT(Judge(To("POST", "/b?delete", {}, Deleting({"t/a", "u/a"}))),
              FailsWith(kForbidden, "s3://b/u/a"));
  EXPECT_THAT(Judge(To("POST", "/b?delete", {}, Deleting({"t/../u/a"}))),
              FailsWith(kInvalidArgument));
}

TEST(S3Requests, AListOfDeletionsIsOnlyPlainXml) {
  EXPECT_THAT(Must(ParseDeleteList(R"(<?xml version="1.0" encoding="UTF-8"?>
      <Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Quiet>true</Quiet>
        <Object><Key> a&amp;lt;&quot;</Key></Object></Delete>)")),
              ElementsAre(" a&lt;\""));
  for (const auto* key : {"a<!-- -->b", "<![CDATA[a]]>", "a&#46;", "a</Key><Key>b",
                          "a</Key><VersionId>1</VersionId><Key>b"}) {
    EXPECT_THAT(ParseDeleteList(Deleting({key})), FailsWith(kInvalidArgument)) << key;
  }
  EXPECT_THAT(ParseDeleteList(Deleting({"a"}) + Deleting({"b"})), FailsWith(kInvalidArgument));
  EXPECT_THAT(ParseDeleteList(Deleting({})), FailsWith(kInvalidArgument, "empty"));
  std::string many = "<Delete>";
  for (std::size_t i = 0; i < kMaxDeletedKeys; ++i) many += "<Object><Key>a</Key></Object>";
  EXPECT_THAT(ParseDeleteList(many + "</Delete>"), IsOk());
  EXPECT_THAT(ParseDeleteList(many + "<Object><Key>a</Key></Object></Delete>"),
              FailsWith(kInvalidArgument, "at most"));
}

TEST(S3Requests, OnlyTheCatalogsStoreInItsOwnStyle) {
  const storage::S3Site both{
      .scheme = "https", .hosts = {"s3.example"}, .path_style = true, .virtual_hosts = true};
  const auto get = [](const char* url, const storage::S3Site& site) {
    return Judge({.method = "GET", .url = url}, Reading({"s3://b.c/t"}), site);
  };
  EXPECT_THAT(get("https://b.c.s3.example/t/f", both), IsOk());
  EXPECT_THAT(get("https://S3.example:443/b.c/t/f", both), IsOk());
  for (const auto* url : {"http://s3.example/b.c/t/f", "https://s3.example.org/b.c/t/f",
                          "https://s3.example@other/b.c/t/f", "https://b.c.s3.example:1/t/f"}) {
    EXPECT_THAT(get(url, both), FailsWith(kForbidden)) << url;
  }
  EXPECT_THAT(get("http://b.c.store:9000/t/f", kOwnStore), FailsWith(kForbidden));
}

}  // namespace
}  // namespace tarn::vending::s3
