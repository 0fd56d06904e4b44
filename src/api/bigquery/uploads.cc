#include <mutex>

#include "api/bigquery/job_resource.h"
#include "api/bigquery/loads.h"
#include "api/bigquery/open_uploads.h"
#include "api/gcs/wire/fields.h"
#include "api/gcs/wire/multipart.h"
#include "api/gcs/wire/ranges.h"
#include "base/json/parse.h"
#include "base/text.h"
#include "http/escape.h"

// Google's multipart and resumable uploads, of a load job's file.
namespace tarn::api::bq {
namespace {

using Sink = Result<std::unique_ptr<BodySink>>;

constexpr std::size_t kMaxUploadJobBytes = 4 * kMiB;
constexpr int kUploadIncomplete = 308;

// The Job that comes before the file.
class JobText {
 public:
  Status Add(std::string_view piece) {
    text_ += piece;
    if (text_.size() <= kMaxUploadJobBytes) return {};
    return Fail(ErrorCode::kTooLarge, "A job can have at most {} bytes", kMaxUploadJobBytes);
  }

  Result<LoadJob> Read(const Request& request) const {
    const boost::json::value json = TARN_TRY(ParseJson(text_));
    const JsonObject job = TARN_TRY(FromJson<JsonObject>(json, "the job"));
    return ReadLoadJob(request, TARN_TRY(ReadJobRequest(request, job)), true);
  }

 private:
  std::string text_;
};

class MultipartUpload final : public BodySink, gcs::PartHandler {
 public:
  MultipartUpload(const Request& request, std::string_view boundary)
      : request_(request), parser_(boundary, *this) {}

  Status Write(std::string_view piece) override { return parser_.Feed(piece); }

  Reply Finish() override {
    TARN_TRY(parser_.Finish());
    if (!file_) return WrongParts();
    return JsonReply(JobJson(TARN_TRY(StartLoad(request_, std::move(load_), std::move(file_)))));
  }

 private:
  static std::unexpected<Error> WrongParts() {
    return Invalid("A multipart upload must have two parts: the job, then the file");
  }

  Status OnPart(Properties fields) override {
    TARN_TRY(gcs::RequireUnencodedPart(fields));
    if (!std::exchange(begun_, true)) return {};
    if (file_) return WrongParts();
    load_ = TARN_TRY(job_.Read(request_));
    file_ = TARN_TRY(request_.services.sql.NewSpoolFile());
    return {};
  }

  Status OnData(std::string_view piece) override {
    return file_ ? file_->Append(piece) : job_.Add(piece);
  }

  const Request request_;
  gcs::MultipartParser parser_;
  bool begun_ = false;
  JobText job_;
  LoadJob load_;
  std::shared_ptr<query::SpoolFile> file_;
};

class UploadStart final : public BodySink {
 public:
  UploadStart(const Request& request, OpenUploads& uploads)
      : request_(request), uploads_(uploads) {}

  Status Write(std::string_view piece) override { return job_.Add(piece); }

  Reply Finish() override {
    auto upload = std::make_shared<OpenUpload>();
    upload->load = TARN_TRY(job_.Read(request_));
    upload->file = TARN_TRY(request_.services.sql.NewSpoolFile());
    const std::string id = TARN_TRY(uploads_.Add(request_, std::move(upload)));
    return http::Response{
        .headers = {{"Location",
                     fmt::format("{}/upload{}projects/{}/jobs?uploadType=resumable&upload_id={}",
                                 request_.http().Origin(), kServicePath,
                                 http::Escape(request_.project()), id)}}};
  }

 private:
  const Request request_;
  OpenUploads& uploads_;
  JobText job_;
};

class UploadChunk final : public BodySink {
 public:
  UploadChunk(const Request& request, std::shared_ptr<OpenUpload> upload, gcs::ContentRange range)
      : request_(request), upload_(std::move(upload)), range_(range), at_(range.offset) {}

  Status Write(std::string_view piece) override {
    const std::scoped_lock lock(upload_->mutex);
    const std::uint64_t start = std::exchange(at_, at_ + piece.size());
    if (range_.length && at_ - range_.offset > *range_.length) return WrongLength();
    if (!upload_->file) return {};
    const std::uint64_t size = upload_->file->size();
    if (start > size) return Invalid("The upload has {} bytes, so cannot go on at {}", size, start);
    // A client that got no reply sends bytes again.
    return upload_->file->Append(piece.substr(std::min<std::uint64_t>(size - start, piece.size())));
  }

  Reply Finish() override {
    const std::scoped_lock lock(upload_->mutex);
    if (range_.length && at_ - range_.offset != *range_.length) return WrongLength();
    if (!upload_->file) {
      return JsonReply(JobJson(TARN_TRY(request_.services.sql.jobs().Get(
          request_.exchange.caller, request_.project(), upload_->load.job.id))));
    }
    const std::uint64_t size = upload_->file->size();
    const std::optional<std::uint64_t> total = range_.length || range_.total ? range_.total : at_;
    if (total && size > *total) return Invalid("The upload has {} bytes, not {}", size, *total);
    if (size != total) {
      http::Response more{.status = kUploadIncomplete};
      if (size > 0) more.headers.emplace_back("Range", fmt::format("bytes=0-{}", size - 1));
      return more;
    }
    const query::Job job = TARN_TRY(StartLoad(request_, upload_->load, upload_->file));
    upload_->file.reset();
    return JsonReply(JobJson(job));
  }

 private:
  static std::unexpected<Error> WrongLength() {
    return Invalid("The body is not as long as Content-Range says");
  }

  const Request request_;
  std::shared_ptr<OpenUpload> upload_;
  gcs::ContentRange range_;
  std::uint64_t at_;
};

Sink ReceiveUpload(const Request& request, OpenUploads& uploads) {
  const http::Request& head = request.http();
  TARN_TRY(
      request.services.sql.jobs().RequireRightToSubmit(request.exchange.caller, request.project()));
  if (const auto id = head.Query("upload_id"); id || head.method == "PUT") {
    const gcs::ContentRange range =
        TARN_TRY(gcs::ParseContentRange(head.Header("Content-Range").value_or("bytes 0-*/*")));
    auto upload = TARN_TRY(uploads.Find(request, id.value_or("")));
    return std::make_unique<UploadChunk>(request, std::move(upload), range);
  }
  const std::string type = head.Query("uploadType").value_or("");
  if (type == "resumable") return std::make_unique<UploadStart>(request, uploads);
  if (type != "multipart") return Invalid("uploadType must be multipart or resumable");
  const std::string boundary = TARN_TRY(gcs::BoundaryOf(head.Header("Content-Type").value_or("")));
  return std::make_unique<MultipartUpload>(request, boundary);
}

}  // namespace

Routes UploadRoutes(const Services& services) {
  const auto receive = [services,
                        uploads = std::make_shared<OpenUploads>()](const Exchange& exchange) {
    return ReceiveUpload({.services = services, .exchange = exchange}, *uploads);
  };
  const auto route = [&](const char* method, std::string_view prefix) {
    return Route{.method = method,
                 .pattern = fmt::format("{}{}projects/{{project}}/jobs", prefix, kServicePath),
                 .needs = access::kJobsCreate,
                 .dialect = Dialect::kBigQuery,
                 .receive = receive};
  };
  return {route("POST", "/upload"), route("POST", "/resumable/upload"), route("PUT", "/upload")};
}

}  // namespace tarn::api::bq
