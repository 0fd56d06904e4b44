#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/properties.h"
#include "base/result.h"
#include "storage/cloud_location.h"

namespace tarn::storage {

// What a credential is to be good for.
struct Grant {
  std::string rules;   // In S3 a session policy, and at Google an access boundary.
  CloudObject folder;  // Azure has no such rules, but only this folder,
  bool writable = false;
  std::string session;  // Whom S3's own logs name.
  std::chrono::seconds lifetime{};
};

struct Credential {
  std::string key_id;  // Only S3's has these two.
  std::string secret;
  std::string token;
  Timestamp expires;
};

// How URLs name a catalog's S3 store.
struct S3Site {
  std::string scheme;
  std::vector<std::string> hosts;  // Never empty.
  std::string region;
  bool path_style = false;     // HOST/BUCKET/KEY
  bool virtual_hosts = false;  // BUCKET.HOST/KEY
};

constexpr std::string_view kPayloadDigest = "x-amz-content-sha256";

// A request to S3. Nothing in it is escaped.
struct S3Call {
  std::string method;
  std::string origin;
  std::string path;
  Properties query;
  Properties headers;  // Those to sign, in lower case. kPayloadDigest is among them.
};

// How a cloud's module lends part of the catalog's rights to an engine. It fails as a CloudClient
// does, and with kUnsupported if the settings give it no way to.
class Delegate {
 public:
  virtual ~Delegate() = default;

  virtual Result<Credential> Mint(const Grant& /*grant*/) { return Cannot(); }

  // These are only S3's.

  virtual Result<S3Site> Site() const { return Cannot(); }

  // Every header that the signature covers, and the signature's own. Without `as`, it signs with
  // the catalog's credentials.
  virtual Result<Properties> Sign(const S3Call& /*call*/, const Credential* /*as*/) {
    return Cannot();
  }

 private:
  static std::unexpected<Error> Cannot() {
    return Fail(ErrorCode::kUnsupported, "this store has no such service");
  }
};

}  // namespace tarn::storage
