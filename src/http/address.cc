#include "http/address.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>

#include <arpa/inet.h>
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

bool IsLoopback(const Address& address) {
  return EqualsIgnoringAsciiCase(address.host, "localhost") || address.host == "::1" ||
         (address.host.starts_with("127.") && IsIpAddress(address.host));
}

bool IsIpAddress(std::string_view text) {
  const std::string terminated(text);
  in6_addr parsed{};
  return !text.contains('\0') &&
         inet_pton(text.contains(':') ? AF_INET6 : AF_INET, terminated.c_str(), &parsed) == 1;
}

bool IsHostName(std::string_view text) {
  constexpr std::size_t kMaxNameBytes = 253;
  constexpr std::size_t kMaxLabelBytes = 63;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  };
  const auto is_label = [&](std::string_view label) {
    return !label.empty() && label.size() <= kMaxLabelBytes && std::ranges::all_of(label, is_plain);
  };
  return text.size() <= kMaxNameBytes && std::ranges::all_of(Split(text, '.'), is_label);
}

}  // namespace tarn::http
