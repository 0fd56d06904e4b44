#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "http/buffers.h"
#include "http/dispatcher.h"
#include "http/options.h"
#include "http/streams.h"
#include "http/wire.h"

namespace tarn::http {

// The HTTP/1.1 conversation with one client, a request at a time. A subclass moves the bytes.
// Everything here runs on the connection's one network thread.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Connection(Dispatcher& dispatcher, const ServerOptions& options, std::string peer);
  virtual ~Connection() = default;

  void Start();

  // Has the first request refused, whatever it asks.
  void TurnAway(Refusal refusal) { turned_away_ = std::move(refusal); }

  // Called now and then, so that a request sets no timer of its own.
  void CheckDeadline(Instant now);

  // Closes the connection as soon as no request is in flight.
  void Drain();

  void Close();

 protected:
  // The outcomes of Read and Write. Zero means that the stream ended or failed.
  void OnRead(std::size_t count);
  void OnWritten(std::size_t count);

  void MarkSecure() { request_.secure = true; }

  // Has a request refused that comes without TLS, unless it asks for a tunnel.
  void RequireTls() { needs_tls_ = true; }

 private:
  enum class State : std::uint8_t {
    kIdle,
    kReadingHead,
    kOpeningTunnel,  // Sending the 200 that answers CONNECT.
    kInvitingBody,   // Sending 100 Continue.
    kReadingBody,
    kServing,  // A worker has the request, or a piece of a stream.
    kReplying,
    kLingering,  // Discarding input after the last reply.
    kClosed,
  };

  // Both return at once, and report later how many bytes they moved.
  virtual void Read(std::span<char> room) = 0;
  virtual void Write(std::span<const std::string_view> parts) = 0;
  // Makes a Read that has got nothing yet report zero.
  virtual void CancelRead() = 0;
  // Whether bytes have arrived that no Read has taken.
  virtual bool HasInput() = 0;
  // Whether there is a certificate for tunnels, and has the next Read expect a handshake under it.
  virtual bool HasProxy() const = 0;
  virtual void StartTunnelTls() = 0;
  virtual void EndOutput() = 0;
  virtual void Disconnect() = 0;
  // Runs `task` on the network thread. The only method that other threads call.
  virtual void Post(std::move_only_function<void()> task) = 0;

  void Enter(State state, Timeouts::Duration timeout);
  void NoteProgress(std::size_t bytes);
  void ReadMore();
  bool Parse();

  void AwaitRequest();
  void ReadHead();
  void ScreenHead();
  void OpenTunnel();
  void EnterTunnel();
  void InviteBody();
  void AwaitBody();
  void ReadBody();
  void Serve();
  void Refuse(const Refusal& refusal);
  void Reply(Response response);
  void FinishReply();
  void Linger();

  // Runs `step` on a worker, then `next` here, unless the step gave the reply.
  using Continuation = void (Connection::*)();
  void Delegate(Dispatcher::Step step, Continuation next);
  void Resume(std::optional<Response> response, Continuation next);
  void OpenUpload();
  void PassPiece();
  void OpenDownload(Response& response);
  void FetchPiece();
  void SendPiece();
  void DropStreams();

  Dispatcher& dispatcher_;
  const std::uint16_t port_;
  const Limits& limits_;
  const Timeouts& timeouts_;
  InputBuffer input_;
  OutputBuffer output_;
  // These four are a worker's while the state is kServing.
  Request request_;
  BodyBudget::Lease lease_;
  std::unique_ptr<Upload> upload_;
  std::unique_ptr<Download> download_;
  RequestParser parser_;
  std::size_t piece_bytes_ = 0;  // How much of an upload to gather for a worker.

  State state_ = State::kIdle;
  Instant deadline_;
  Instant linger_end_;
  std::size_t progress_bytes_ = 0;  // Since the deadline was set.
  std::optional<Refusal> turned_away_;
  bool needs_tls_ = false;
  bool reading_ = false;
  bool draining_ = false;
  bool last_reply_ = false;
};

}  // namespace tarn::http
