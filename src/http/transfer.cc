#include "http/transfer.h"

#include <utility>

#include "base/text.h"

namespace tarn::http {
namespace {

CURL* NewCurlHandle() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  return started == CURLE_OK ? curl_easy_init() : nullptr;
}

}  // namespace

Transfer::Transfer(const std::string& url, std::chrono::milliseconds timeout)
    : handle_(NewCurlHandle(), curl_easy_cleanup),
      outcome_(handle_ ? CURLE_OK : CURLE_FAILED_INIT) {
  Set(CURLOPT_URL, url.c_str());
  Set(CURLOPT_PROTOCOLS_STR, "http,https");
  Set(CURLOPT_PATH_AS_IS, 1L);
  Set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  Set(CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  Set(CURLOPT_NOSIGNAL, 1L);
  Set(CURLOPT_USERAGENT, "tarn");
  Set(CURLOPT_ERRORBUFFER, cause_.data());
  Set(CURLOPT_WRITEFUNCTION, &Transfer::Receive);
  Set(CURLOPT_WRITEDATA, this);
}

void Transfer::AddHeader(const HeaderField& field) {
  const std::string line = fmt::format("{}: {}", field.name, field.value);
  curl_slist* list = curl_slist_append(headers_.get(), line.c_str());
  if (list == nullptr) outcome_ = CURLE_OUT_OF_MEMORY;
  if (!headers_) headers_.reset(list);
}

void Transfer::Trust(const char* authorities) {
  Set(CURLOPT_CAINFO, authorities);
  Set(CURLOPT_CAPATH, nullptr);
  Set(CURLOPT_PROXY_CAINFO, authorities);
  Set(CURLOPT_PROXY_CAPATH, nullptr);
}

Result<Response> Transfer::Run(std::size_t max_body_bytes) {
  max_body_bytes_ = max_body_bytes;
  Set(CURLOPT_HTTPHEADER, headers_.get());
  if (outcome_ == CURLE_OK) outcome_ = curl_easy_perform(handle_.get());
  TARN_TRY(sunk_);
  switch (outcome_) {
    case CURLE_OK:
      return TakeResponse();
    case CURLE_WRITE_ERROR:
      return Fail(ErrorCode::kIo, "The body is larger than {} bytes", max_body_bytes);
    case CURLE_SSL_PINNEDPUBKEYNOTMATCH:
      return Fail(ErrorCode::kUnauthenticated, "Its key is not the one expected");
    default:
      return Fail(ErrorCode::kIo, "{}",
                  Printable(cause_.front() == '\0' ? curl_easy_strerror(outcome_) : cause_.data()));
  }
}

std::size_t Transfer::Receive(char* bytes, std::size_t /*size*/, std::size_t count, void* self) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  if (transfer.sink_ && transfer.ReplyStatus() == 200) {
    transfer.sunk_ = transfer.sink_({bytes, count});
    return transfer.sunk_ ? count : CURL_WRITEFUNC_ERROR;
  }
  if (count > transfer.max_body_bytes_ - transfer.body_.size()) return CURL_WRITEFUNC_ERROR;
  transfer.body_.append(bytes, count);
  return count;
}

int Transfer::ReplyStatus() const {
  long status = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

Response Transfer::TakeResponse() {
  Response response{.status = ReplyStatus(), .body = {Share(std::move(body_))}};
  curl_header* field = nullptr;
  while ((field = curl_easy_nextheader(handle_.get(), CURLH_HEADER, -1, field)) != nullptr) {
    response.headers.emplace_back(field->name, field->value);
  }
  return response;
}

}  // namespace tarn::http
