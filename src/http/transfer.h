#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <limits>
#include <memory>
#include <string>

#include <curl/curl.h>

#include "base/result.h"
#include "http/client.h"

namespace tarn::http {

// One exchange through libcurl, on a connection of its own. Follows no redirect.
class Transfer {
 public:
  Transfer(const std::string& url, std::chrono::milliseconds timeout);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  // An option that cannot be set makes Run fail.
  template <class Value>
  void Set(CURLoption option, Value value) {
    if (outcome_ == CURLE_OK) outcome_ = curl_easy_setopt(handle_.get(), option, value);
  }

  void AddHeader(const HeaderField& field);

  // Only the authorities of that PEM file. Those built into libcurl are the building machine's.
  void Trust(const char* authorities);

  // The body of a 200 then goes to `sink`, whose failure is Run's.
  void SendBodyTo(PieceSink sink) { sink_ = std::move(sink); }

  // Call once. Fails with kUnauthenticated, having sent nothing, if the server's key is not a
  // pinned one, and otherwise with kIo. The message is the bare cause.
  Result<Response> Run(std::size_t max_body_bytes = std::numeric_limits<std::size_t>::max());

 private:
  static std::size_t Receive(char* bytes, std::size_t size, std::size_t count, void* self);
  int ReplyStatus() const;
  Response TakeResponse();

  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::string body_;
  PieceSink sink_;
  Status sunk_;
  std::size_t max_body_bytes_ = 0;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;  // Points into the members above.
  CURLcode outcome_;
};

}  // namespace tarn::http
