#include "http/tls_session.h"

#include <array>

#include <openssl/err.h>

namespace tarn::http {

TlsSession::TlsSession(const Certificate& certificate, int socket)
    : ssl_(SSL_new(certificate.context())) {
  if (ssl_ && SSL_set_fd(ssl_.get(), socket) != 1) ssl_.reset();
  if (ssl_) SSL_set_accept_state(ssl_.get());
}

TlsSession::Step TlsSession::Read(std::span<char> room) {
  if (!ssl_) return {};
  ERR_clear_error();
  return Conclude(SSL_read(ssl_.get(), room.data(), static_cast<int>(room.size())));
}

// Parts are joined, so that a header and a small body travel as one record.
TlsSession::Step TlsSession::Write(std::span<const std::string_view> parts) {
  if (!ssl_) return {};
  thread_local std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.copy(record.data() + size, record.size() - size);
    if (size == record.size()) break;
  }
  ERR_clear_error();
  return Conclude(SSL_write(ssl_.get(), record.data(), static_cast<int>(size)));
}

bool TlsSession::HasInput() const { return ssl_ && SSL_has_pending(ssl_.get()) == 1; }

void TlsSession::EndOutput() {
  if (!ssl_ || SSL_is_init_finished(ssl_.get()) == 0) return;
  if ((SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) SSL_shutdown(ssl_.get());
}

TlsSession::Step TlsSession::Conclude(int result) {
  switch (SSL_get_error(ssl_.get(), result)) {
    case SSL_ERROR_NONE:
      return {.count = static_cast<std::size_t>(result)};
    case SSL_ERROR_WANT_READ:
      return {.wait = Wait::kReadable};
    case SSL_ERROR_WANT_WRITE:
      return {.wait = Wait::kWritable};
    case SSL_ERROR_ZERO_RETURN:
      return {};
    default:  // OpenSSL allows no further call.
      ssl_.reset();
      return {};
  }
}

}  // namespace tarn::http
