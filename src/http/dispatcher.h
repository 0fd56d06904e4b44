#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "http/budget.h"
#include "http/options.h"
#include "http/service.h"
#include "http/wire.h"
#include "http/worker_pool.h"

namespace tarn::http {

Refusal Overloaded(std::string_view what);

// Stands between all connections and the service: applies the limits that they share, takes
// requests to workers, and turns exceptions into replies. Thread-safe.
class Dispatcher {
 public:
  // A whole request and the memory that it holds. Both belong to the dispatcher until `reply` is
  // called, which happens once and on any thread.
  struct Call {
    Request& request;
    BodyBudget::Lease& lease;
    std::function<void(Response)> reply;
  };

  Dispatcher(Service& service, const Limits& limits)
      : service_(service), limits_(limits), budget_(limits), workers_(limits) {}

  BodyBudget& budget() { return budget_; }

  // The reply to a request whose body is not worth reading, if it is one.
  std::optional<Response> Screen(const Request& head, std::uint64_t declared_body_bytes);

  void Serve(const Call& call);

  Response Refuse(const Request& head, const Refusal& refusal);

  // Waits for the calls that are running. The others get no reply.
  void Stop() { workers_.Stop(); }

 private:
  void Enqueue(const Call& call, Lane lane);
  void Run(const Call& call, Lane lane);
  std::optional<Response> InflateAndServe(const Call& call, Lane lane);
  Response RefuseEscaped(const Request& head);

  Service& service_;
  const Limits& limits_;
  BodyBudget budget_;
  WorkerPool workers_;
};

}  // namespace tarn::http
