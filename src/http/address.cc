#include "http/address.h"

#include <array>
#include <memory>

#include <netdb.h>

#include "base/text.h"

namespace tarn::http {

Result<Address> ParseAddress(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto port = ParseInteger<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string_view::npos || host.empty() || !port ||
      (!bracketed && host.contains(':'))) {
    return Invalid("'{}' is not HOST:PORT, such as 127.0.0.1:8181 or [::1]:8181", Printable(text));
  }
  return Address{.host = std::string(host), .port = *port};
}

std::string FormatAddress(const Address& address) {
  if (address.host.contains(':')) return fmt::format("[{}]:{}", address.host, address.port);
  return fmt::format("{}:{}", address.host, address.port);
}

Result<Address> Resolve(const Address& address) {
  const auto fail = [&](int error) {
    return Invalid("Cannot resolve {}: {}", Printable(address.host), gai_strerror(error));
  };
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* chosen = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), nullptr, &hints, &chosen)) {
    return fail(error);
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> list(chosen, &freeaddrinfo);
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = list.get();

  std::array<char, NI_MAXHOST> host{};
  if (const int error = getnameinfo(chosen->ai_addr, chosen->ai_addrlen, host.data(), host.size(),
                                    nullptr, 0, NI_NUMERICHOST)) {
    return fail(error);
  }
  return Address{.host = host.data(), .port = address.port};
}

bool IsLoopback(const Address& resolved) {
  return resolved.host.starts_with("127.") || resolved.host == "::1";
}

}  // namespace tarn::http
