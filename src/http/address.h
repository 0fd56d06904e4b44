#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tarn::http {

struct Address {
  std::string host;  // A name or an IP address, without brackets.
  std::uint16_t port = 0;

  bool operator==(const Address&) const = default;
};

// Both use the form HOST:PORT, with an IPv6 address in brackets.
Result<Address> ParseAddress(std::string_view text);
std::string FormatAddress(const Address& address);

// The same address with an IP address for its host: IPv4, if the name has both kinds.
Result<Address> Resolve(const Address& address);

// Whether the host is `localhost` or a loopback address. Resolves nothing.
bool IsLoopback(const Address& address);

// Whether `host` is the IP address on which to listen everywhere.
inline bool IsEveryInterface(std::string_view host) { return host == "0.0.0.0" || host == "::"; }

bool IsIpAddress(std::string_view text);

// Whether `text` is labels of ASCII letters, digits, `-` and `_`, joined by dots.
bool IsHostName(std::string_view text);

}  // namespace tarn::http
