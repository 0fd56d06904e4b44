#include "storage/cloud/connection.h"

#include <algorithm>
#include <string>

#include "base/on_exit.h"
#include "base/text.h"
#include "base/uuid.h"
#include "storage/cloud_settings.h"

namespace tarn::storage {
namespace {

constexpr int kCallsWhileFailing = 4;
constexpr std::size_t kMaxCauseBytes = 600;

std::string CauseOf(const Properties& settings, const Error& error) {
  return Printable(Trimmed(WithoutSecrets(settings, error.message)).substr(0, kMaxCauseBytes));
}

// Turns pieces of any size into parts of kCloudPieceBytes, and a last one that may be shorter.
class Parts {
 public:
  explicit Parts(const Pieces& next) : next_(next) {}

  // Whether what is left is less than a whole part.
  Result<bool> IsShort() {
    while (!ended_ && held_.size() < kCloudPieceBytes) {
      const std::string piece = TARN_TRY(next_());
      ended_ = piece.empty();
      held_ += piece;
    }
    return ended_;
  }

  Result<std::string> Next() {
    TARN_TRY(IsShort());
    std::string part = held_.substr(0, kCloudPieceBytes);
    held_.erase(0, part.size());
    return part;
  }

 private:
  const Pieces& next_;
  std::string held_;
  bool ended_ = false;
};

}  // namespace

Result<std::shared_ptr<CloudConnection>> CloudConnection::Open(const CloudModules& modules,
                                                               Cloud cloud,
                                                               const Properties& settings) {
  Result<std::unique_ptr<CloudClient>> client = modules.Open(cloud, settings);
  if (!client) {
    return Fail(client.error().code, "Cannot use the cloud: {}", CauseOf(settings, client.error()));
  }
  return std::make_shared<CloudConnection>(*std::move(client), settings);
}

template <class Work>
auto CloudConnection::Call(std::string_view verb, const Location& file, const Work& work) {
  using Outcome = std::invoke_result_t<Work, const CloudObject&>;
  const auto failure = [&](const Error& error) -> Outcome {
    return Fail(error.code, "Cannot {} {}: {}", verb, file.uri(), CauseOf(settings_, error));
  };
  const CloudObject object = ObjectOf(file);
  // A request without a key would be one for the bucket itself, which only a listing may be.
  if (object.key.empty() && !std::is_same_v<Outcome, Result<FolderListing>>)
    return failure({ErrorCode::kNotFound, "it is a bucket"});
  const int others = calls_++;
  const OnExit leave([&] { --calls_; });
  if (failing_ && others >= kCallsWhileFailing) {
    return failure({ErrorCode::kOverloaded, "the object store is not answering"});
  }
  Outcome outcome = work(object);
  failing_ = FailedWith(outcome, ErrorCode::kIo);
  return outcome ? std::move(outcome) : failure(outcome.error());
}

// An attempt whose reply was lost may have landed, and the next one then meets its object.
template <class Put>
Status CloudConnection::Write(const Location& file, const Put& put) {
  return Call("create", file, [&](const CloudObject& object) -> Status {
    const std::string id = NewUuid();
    Status written = put(object, id);
    if (!FailedWith(written, ErrorCode::kAlreadyExists)) return written;
    const Result<std::string> writer = client_->WriteIdOf(object);
    if (!writer) {
      return Fail(ErrorCode::kIo, "{}; and a look at its place gave: {}", written.error().message,
                  writer.error().message);
    }
    return *writer == id ? Status() : Fail(ErrorCode::kAlreadyExists, "it exists");
  });
}

Status CloudConnection::Download(const Location& file,
                                 const std::function<Status(ObjectPiece)>& take) {
  std::string version;
  for (std::uint64_t offset = 0;;) {
    ObjectPiece piece = TARN_TRY(Call("read", file, [&](const CloudObject& object) {
      return client_->Get(object, offset, kCloudPieceBytes);
    }));
    if (offset == 0) version = piece.version;
    const std::uint64_t size = piece.object_size;
    if (piece.version != version || size < offset ||
        piece.bytes.size() != std::min<std::uint64_t>(size - offset, kCloudPieceBytes)) {
      return Fail(ErrorCode::kIo, "Cannot read {}: it changed, or came incomplete", file.uri());
    }
    offset += piece.bytes.size();
    TARN_TRY(take(std::move(piece)));
    if (offset == size) return {};
  }
}

Result<bool> CloudConnection::Exists(const Location& file) {
  Result<std::string> found =
      Call("look for", file, [&](const CloudObject& object) { return client_->WriteIdOf(object); });
  if (FailedWith(found, ErrorCode::kNotFound)) return false;
  TARN_TRY(std::move(found));
  return true;
}

Status CloudConnection::Create(const Location& file, std::string_view bytes) {
  return Write(file, [&](const CloudObject& object, const std::string& id) {
    return client_->Put(object, id, bytes);
  });
}

Status CloudConnection::CreateInPieces(const Location& file, const Pieces& next) {
  Parts parts(next);
  if (TARN_TRY(parts.IsShort())) return Create(file, TARN_TRY(parts.Next()));
  return Write(file, [&](const CloudObject& object, const std::string& id) {
    return client_->PutParts(object, id, [&] { return parts.Next(); });
  });
}

Status CloudConnection::Remove(const Location& file) {
  const Status removed =
      Call("remove", file, [&](const CloudObject& object) { return client_->Delete(object); });
  return FailedWith(removed, ErrorCode::kNotFound) ? Status() : removed;
}

Result<FolderListing> CloudConnection::List(const Location& folder) {
  return Call("list", folder, [&](CloudObject object) {
    if (!object.key.empty()) object.key += '/';
    return client_->List(object);
  });
}

}  // namespace tarn::storage
