#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <openssl/ssl.h>

#include "http/certificate.h"
#include "http/openssl.h"

namespace tarn::http {

// The server's end of TLS on a non-blocking socket, which it does not own. The first reads carry
// out the handshake. The process must ignore SIGPIPE.
class TlsSession {
 public:
  enum class Wait : std::uint8_t { kNothing, kReadable, kWritable };

  // With something to wait for, repeat the call once the socket is ready. Otherwise a count of
  // zero means that the stream ended or failed.
  struct Step {
    std::size_t count = 0;
    Wait wait = Wait::kNothing;
  };

  // Whether a connection that starts with this byte is starting a handshake.
  static bool OpensHandshake(char first) { return first == SSL3_RT_HANDSHAKE; }

  TlsSession(const Certificate& certificate, int socket);

  Step Read(std::span<char> room);
  Step Write(std::span<const std::string_view> parts);  // At most one record.

  // Whether bytes have left the socket that no Read has returned.
  bool HasInput() const;

  // Tells the client that nothing follows, if the socket has room for that.
  void EndOutput();

 private:
  Step Conclude(int result);

  openssl::Owned<SSL, SSL_free> ssl_;  // Null once the session has failed.
};

}  // namespace tarn::http
