#include "access/identity/jwt.h"

#include <algorithm>
#include <array>
#include <exception>

#include <jwt-cpp/traits/boost-json/defaults.h>

namespace tarn::access {
namespace {

constexpr std::size_t kMinModulusDigits = 342;  // 2048 bits in base64.
constexpr double kMaxEpochSeconds = 1e12;

template <class Algorithm>
bool Verifies(const std::string& key, const std::string& data, const std::string& signature) {
  try {
    std::error_code error;
    Algorithm(key).verify(data, signature, error);
    return !error;
  } catch (const std::exception&) {
    return false;
  }
}

struct Scheme {
  std::string_view algorithm;
  std::string_view key_type;  // A JSON Web Key's `kty`, or for EC its `crv`.
  bool (*verifies)(const std::string& key, const std::string& data, const std::string& signature);
};

// The first of each key type serves a key that names no algorithm.
constexpr std::array kSchemes = {
    Scheme{"HS256", "oct", Verifies<jwt::algorithm::hs256>},
    Scheme{"RS256", "RSA", Verifies<jwt::algorithm::rs256>},
    Scheme{"RS384", "RSA", Verifies<jwt::algorithm::rs384>},
    Scheme{"RS512", "RSA", Verifies<jwt::algorithm::rs512>},
    Scheme{"PS256", "RSA", Verifies<jwt::algorithm::ps256>},
    Scheme{"PS384", "RSA", Verifies<jwt::algorithm::ps384>},
    Scheme{"PS512", "RSA", Verifies<jwt::algorithm::ps512>},
    Scheme{"ES256", "P-256", Verifies<jwt::algorithm::es256>},
    Scheme{"ES384", "P-384", Verifies<jwt::algorithm::es384>},
    Scheme{"ES512", "P-521", Verifies<jwt::algorithm::es512>},
};

std::string_view TextOf(const boost::json::value* value) {
  return value != nullptr && value->is_string() ? std::string_view(value->get_string()) : "";
}

// The library strips padding by recursion, so it must see none.
bool IsCompactForm(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_' || c == '.';
  });
}

std::unexpected<Error> NotAJwt() {
  return Fail(ErrorCode::kUnauthenticated, "The token is not a JWT");
}

std::optional<std::string> PublicKeyOf(JsonObject jwk) {
  const auto field = [&](std::string_view name) { return std::string(TextOf(jwk.Find(name))); };
  try {
    if (field("kty") == "RSA" && field("n").size() >= kMinModulusDigits) {
      return jwt::helper::create_public_key_from_rsa_components(field("n"), field("e"));
    }
    if (field("kty") == "EC") {
      return jwt::helper::create_public_key_from_ec_components(field("crv"), field("x"),
                                                               field("y"));
    }
    return std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

Result<std::shared_ptr<const Jwt>> Jwt::Decode(std::string_view text) {
  if (text.size() > kMaxTokenBytes) {
    return Fail(ErrorCode::kUnauthenticated, "The token is longer than {} bytes", kMaxTokenBytes);
  }
  if (!IsCompactForm(text)) return NotAJwt();
  try {
    auto token = std::make_shared<Jwt>();
    token->text_ = text;
    const auto decoded = jwt::decode(token->text_);
    if (decoded.has_header_claim("crit")) {
      return Fail(ErrorCode::kUnauthenticated, "The token needs an extension of JWT");
    }
    token->algorithm_ = decoded.get_algorithm();
    if (decoded.has_key_id()) token->key_id_ = decoded.get_key_id();
    token->signature_ = decoded.get_signature();
    token->claims_ = decoded.get_payload_json();
    return token;
  } catch (const std::exception&) {
    return NotAJwt();
  }
}

std::string_view Jwt::Text(std::string_view claim) const { return TextOf(Find(claim)); }

std::vector<std::string_view> Jwt::Texts(std::string_view claim) const {
  const boost::json::value* value = Find(claim);
  if (value == nullptr) return {};
  std::vector<std::string_view> texts;
  for (const auto& item : value->is_array() ? JsonArray(value->get_array()) : JsonArray(value, 1)) {
    if (item.is_string()) texts.push_back(TextOf(&item));
  }
  return texts;
}

std::optional<Timestamp> Jwt::Time(std::string_view claim) const {
  const boost::json::value* value = Find(claim);
  if (value == nullptr || !value->is_number()) return std::nullopt;
  const double seconds = std::clamp(value->to_number<double>(), 0.0, kMaxEpochSeconds);
  return Timestamp(std::chrono::seconds(static_cast<std::int64_t>(seconds)));
}

Result<Timestamp> Jwt::CheckTimes(Timestamp now) const {
  const std::optional<Timestamp> expiry = Time("exp");
  if (!expiry) return Fail(ErrorCode::kUnauthenticated, "The token has no expiry");
  if (*expiry <= now) {
    return Fail(ErrorCode::kUnauthenticated, "The token expired at {}", FormatTimestamp(*expiry));
  }
  if (std::max(Time("iat"), Time("nbf")) > now + kMaxClockSkew) {
    return Fail(ErrorCode::kUnauthenticated, "The token is not valid yet: check the clocks");
  }
  return *expiry;
}

Status Jwt::VerifyWith(const JwtKey& key) const {
  const std::scoped_lock lock(mutex_);
  if (verified_with_ == key) return {};
  const auto* scheme = std::ranges::find(kSchemes, key.algorithm, &Scheme::algorithm);
  if (scheme == kSchemes.end() || algorithm_ != key.algorithm ||
      !scheme->verifies(key.material, text_.substr(0, text_.rfind('.')), signature_)) {
    return Unproven();
  }
  verified_with_ = key;
  return {};
}

std::unexpected<Error> Unproven() {
  return Fail(ErrorCode::kUnauthenticated,
              "The token is not valid: its signature is wrong, or its key or account is unknown, "
              "disabled or revoked");
}

std::string SignJwt(const boost::json::object& claims, const std::string& key_id,
                    const std::string& secret) {
  auto builder = jwt::create();
  builder.set_type("JWT").set_key_id(key_id);
  for (const auto& claim : claims) builder.set_payload_claim(claim.key(), claim.value());
  return builder.sign(jwt::algorithm::hs256(secret));
}

std::optional<JwtKey> ReadJwk(JsonObject jwk) {
  if (jwk.Find("use") != nullptr && TextOf(jwk.Find("use")) != "sig") return std::nullopt;
  const std::string_view type = TextOf(jwk.Find("kty"));
  const std::string_view algorithm = TextOf(jwk.Find("alg"));
  const auto* scheme = std::ranges::find_if(kSchemes, [&](const Scheme& candidate) {
    return candidate.key_type == (type == "EC" ? TextOf(jwk.Find("crv")) : type) &&
           (algorithm.empty() || algorithm == candidate.algorithm);
  });
  std::optional<std::string> key = PublicKeyOf(jwk);
  // A published key must never serve as a shared secret, whatever its fields say.
  if (!key || scheme == kSchemes.end() || scheme->key_type == "oct") return std::nullopt;
  return JwtKey{.algorithm = std::string(scheme->algorithm), .material = *std::move(key)};
}

}  // namespace tarn::access
