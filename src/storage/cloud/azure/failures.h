#pragma once

#include <exception>
#include <type_traits>

#include <azure/core/credentials/credentials.hpp>
#include <azure/core/exception.hpp>
#include <azure/core/http/http.hpp>

#include "storage/cloud/client.h"

// The SDK's exceptions as a CloudClient's errors.
namespace tarn::storage {

inline ErrorCode CodeOf(const Azure::Core::RequestFailedException& error) {
  const int status = static_cast<int>(error.StatusCode);
  if (error.ErrorCode == "BlobNotFound") return ErrorCode::kNotFound;
  if (error.ErrorCode == "BlobAlreadyExists" || status == 412) return ErrorCode::kAlreadyExists;
  if (error.ErrorCode == "AuthenticationFailed") return ErrorCode::kUnauthenticated;
  return CodeOfStatus(status);
}

template <class Work>
std::invoke_result_t<Work> Guarded(const Work& work) {
  try {
    return work();
  } catch (const Azure::Core::Http::TransportException& error) {
    return Fail(ErrorCode::kIo, "no answer: {}", error.what());
  } catch (const Azure::Core::RequestFailedException& error) {
    return Fail(CodeOf(error), "{} {}: {}", static_cast<int>(error.StatusCode), error.ErrorCode,
                error.ReasonPhrase);
  } catch (const Azure::Core::Credentials::AuthenticationException& error) {
    return Fail(ErrorCode::kUnauthenticated, "{}", error.what());
  } catch (const std::exception& error) {
    return Fail(ErrorCode::kIo, "{}", error.what());
  }
}

}  // namespace tarn::storage
