#include "fixture.h"

#include <algorithm>
#include <array>

#include <boost/json/serialize.hpp>
#include <openssl/core_names.h>
#include <openssl/pem.h>

#include "base/check.h"
#include "base/crypto.h"
#include "store/projects.h"
#include "stores/open.h"

namespace tarn::access {
namespace {

using RsaBytes = std::array<unsigned char, 256>;

std::shared_ptr<EVP_PKEY> LoadPrivateKey(const std::string& pem) {
  const std::shared_ptr<BIO> source(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  return {PEM_read_bio_PrivateKey(source.get(), nullptr, nullptr, nullptr), EVP_PKEY_free};
}

}  // namespace

std::string Base64Url(std::string_view bytes) {
  std::string text = Base64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::string SignedWith(const std::string& private_pem, const boost::json::object& header,
                       const boost::json::object& claims) {
  const std::string data =
      Base64Url(boost::json::serialize(header)) + "." + Base64Url(boost::json::serialize(claims));
  const auto key = LoadPrivateKey(private_pem);
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  RsaBytes signature{};
  std::size_t size = signature.size();
  Check(EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1);
  Check(EVP_DigestSignUpdate(context.get(), data.data(), data.size()) == 1);
  Check(EVP_DigestSignFinal(context.get(), signature.data(), &size) == 1);
  return data + "." + Base64Url(std::string(signature.begin(), signature.end()));
}

boost::json::object JwkOf(const std::string& private_pem, std::string_view id) {
  BIGNUM* number = nullptr;
  Check(EVP_PKEY_get_bn_param(LoadPrivateKey(private_pem).get(), OSSL_PKEY_PARAM_RSA_N, &number) ==
        1);
  RsaBytes modulus{};
  BN_bn2bin(number, modulus.data());
  BN_free(number);
  return {{"kty", "RSA"},
          {"kid", id},
          {"e", "AQAB"},
          {"n", Base64Url(std::string(modulus.begin(), modulus.end()))}};
}

IdentityFixture::IdentityFixture() : store_(OpenTestStore(dir_.path() / "db")) {
  for (const std::string_view project : {"shop", "other"}) {
    const auto insert = [&](store::Transaction& tx) {
      return store::InsertProject(tx, project, clock_.Now());
    };
    EXPECT_THAT(store_->Write(insert), IsOk());
  }
  authorizer_ = Must(Authorizer::Open(*store_));
  Reopen();
}

void IdentityFixture::Reopen() {
  identity_ = Must(Identity::Open(*store_, clock_, *authorizer_, options_));
}

std::string IdentityFixture::Who(std::string_view token) {
  const Result<Principal> caller = identity_->Authenticate(token);
  if (caller) return caller->email;
  return caller.error().code == ErrorCode::kUnauthenticated ? "401" : caller.error().message;
}

}  // namespace tarn::access
