#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"
#include "http/certificate.h"

// A certificate authority for one installation. Keys are P-256. Does no I/O.
namespace tarn::http {

constexpr std::chrono::days kAuthorityLifetime{20 * 365};
constexpr std::chrono::days kCertificateLifetime{90};

// Certificates are valid from this long before they are made, for clients whose clocks are slow.
constexpr std::chrono::days kBackdating{1};

// Whether a certificate can cover `name`: an IP address, a host name, or `*.` and a host name.
bool IsCertifiable(std::string_view name);

Result<PemPair> CreateAuthority(Timestamp now);

// Takes apart a text that holds both the certificate and the key.
Result<PemPair> ParseAuthority(std::string_view pem);

// A server's certificate for `names`, with a new key.
Result<PemPair> IssueCertificate(const PemPair& authority, std::span<const std::string> names,
                                 Timestamp now);

}  // namespace tarn::http
