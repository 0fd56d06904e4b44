#include "http/connection.h"

#include <algorithm>
#include <random>
#include <utility>

#include "base/log.h"
#include "http/proxy.h"

namespace tarn::http {
namespace {

// Small while a connection waits, since there may be thousands.
constexpr std::size_t kHeadBufferBytes = 4 * kKiB;
constexpr std::size_t kBodyBufferBytes = 64 * kKiB;

// Moving this much earns a transfer a new deadline; a trickle does not.
constexpr std::size_t kProgressBytes = 64 * kKiB;

Connection::Instant Now() { return std::chrono::steady_clock::now(); }

// No secret, so it need only be unlikely to recur.
std::string NewRequestId() {
  thread_local std::mt19937_64 random = [] {
    std::random_device entropy;
    std::seed_seq seed{entropy(), entropy(), entropy(), entropy()};
    return std::mt19937_64(seed);
  }();
  return fmt::format("{:016x}", random());
}

}  // namespace

Connection::Connection(Dispatcher& dispatcher, const ServerOptions& options, std::string peer)
    : dispatcher_(dispatcher),
      port_(options.address.port),
      limits_(options.limits),
      timeouts_(options.timeouts),
      request_{.peer = std::move(peer)},
      lease_(dispatcher.budget()),
      parser_(request_, options.limits) {}

void Connection::Start() {
  Enter(State::kIdle, timeouts_.header);
  AwaitRequest();
}

void Connection::CheckDeadline(Instant now) {
  if (now < deadline_ || state_ == State::kServing) return;
  if (state_ == State::kReadingHead || state_ == State::kReadingBody) {
    Refuse({408, "The request took too long to arrive"});
  } else {
    Close();
  }
}

void Connection::Drain() {
  draining_ = true;
  // Cancelled rather than closed: the read may already hold the start of a request.
  if (state_ == State::kIdle && !HasInput()) CancelRead();
}

void Connection::Close() {
  const State before = std::exchange(state_, State::kClosed);
  if (before == State::kClosed) return;
  Disconnect();
  if (before != State::kServing) DropStreams();
}

void Connection::OnRead(std::size_t count) {
  reading_ = false;
  input_.Commit(count);
  switch (state_) {
    case State::kIdle:
      return count == 0 ? Close() : AwaitRequest();
    case State::kReadingHead:
    case State::kReadingBody:
      if (count == 0) return Refuse({400, "The request ended before it was complete"});
      return state_ == State::kReadingHead ? ReadHead() : ReadBody();
    case State::kLingering:
      NoteProgress(count);
      return count == 0 ? Close() : Linger();
    default:  // A timeout or a drain overtook the read.
      return;
  }
}

void Connection::OnWritten(std::size_t count) {
  if (count == 0 || state_ == State::kClosed) return Close();
  output_.Consume(count);
  if (!output_.unsent().empty()) {
    NoteProgress(count);
    Write(output_.unsent());
  } else if (state_ == State::kOpeningTunnel) {
    EnterTunnel();
  } else if (state_ == State::kInvitingBody) {
    AwaitBody();
  } else if (download_ && !download_->exhausted()) {
    FetchPiece();
  } else {
    FinishReply();
  }
}

void Connection::Enter(State state, Timeouts::Duration timeout) {
  state_ = state;
  deadline_ = Now() + timeout;
  progress_bytes_ = 0;
}

void Connection::NoteProgress(std::size_t bytes) {
  progress_bytes_ += bytes;
  if (progress_bytes_ < kProgressBytes) return;
  if (state_ != State::kLingering) return Enter(state_, timeouts_.transfer);
  Enter(state_, timeouts_.linger);
  deadline_ = std::min(deadline_, linger_end_);
}

void Connection::ReadMore() {
  reading_ = true;
  const bool in_body = state_ == State::kReadingBody || state_ == State::kLingering;
  Read(input_.Prepare(in_body ? kBodyBufferBytes : kHeadBufferBytes));
}

// False if the request was refused.
bool Connection::Parse() {
  if (input_.unread().empty() || parser_.has_body()) return true;
  const auto used = parser_.Feed(input_.unread());
  if (used) {
    input_.Consume(*used);
  } else {
    Refuse(used.error());
  }
  return used.has_value();
}

void Connection::AwaitRequest() {
  // Some clients send a blank line after a body.
  const std::string_view unread = input_.unread();
  input_.Consume(std::min(unread.find_first_not_of("\r\n"), unread.size()));
  if (input_.unread().empty()) return draining_ && !HasInput() ? Close() : ReadMore();
  request_.began = Now();
  request_.id = NewRequestId();
  Enter(State::kReadingHead, timeouts_.header);
  // All that are waiting begin before any is served, so that they can share work.
  Post([self = shared_from_this()] {
    if (self->state_ == State::kReadingHead) self->ReadHead();
  });
}

void Connection::ReadHead() {
  if (!Parse()) return;
  parser_.has_head() ? ScreenHead() : ReadMore();
}

void Connection::ScreenHead() {
  if (turned_away_) return Refuse(*turned_away_);
  if (request_.method == "CONNECT") return OpenTunnel();
  const auto admitted = AdmitOrigin(request_, parser_.target_origin(), port_);
  if (!admitted) return Refuse(admitted.error());
  if (needs_tls_ && !request_.secure) {
    return Refuse({400, "This port speaks only TLS: use https:// in place of http://"});
  }
  if (auto response = dispatcher_.Screen(request_)) return Reply(*std::move(response));
  if (!parser_.has_body()) upload_ = dispatcher_.UploadFor(request_);
  if (upload_) return OpenUpload();
  if (parser_.declared_body_bytes() > limits_.body_bytes) return Refuse(BodyTooLarge(limits_));
  InviteBody();
}

void Connection::OpenTunnel() {
  auto host = AdmitTunnel(request_);
  if (!host) return Refuse(host.error());
  if (!HasProxy()) return Refuse({403, "This server is not a proxy"});
  // TLS reads from the socket, and would miss what has been taken from it already.
  if (!parser_.has_body() || !input_.unread().empty()) {
    return Refuse({400, "Nothing may follow CONNECT until it has been answered"});
  }
  request_.tunnel = *std::move(host);
  Enter(State::kOpeningTunnel, timeouts_.transfer);
  output_.LoadTunnelOpen();
  Write(output_.unsent());
}

void Connection::EnterTunnel() {
  parser_.Reset();
  StartTunnelTls();
  Start();
}

void Connection::InviteBody() {
  if (!parser_.has_body() && !parser_.is_http_1_0() && request_.Header("Expect")) {
    Enter(State::kInvitingBody, timeouts_.transfer);
    output_.LoadContinue();
    return Write(output_.unsent());
  }
  AwaitBody();
}

void Connection::AwaitBody() {
  Enter(State::kReadingBody, timeouts_.transfer);
  ReadBody();
}

void Connection::ReadBody() {
  const std::size_t before = request_.body.size();
  if (!Parse()) return;
  NoteProgress(request_.body.size() - before);
  if (upload_) {
    return parser_.has_body() || request_.body.size() >= piece_bytes_ ? PassPiece() : ReadMore();
  }
  // Charged as it arrives, so that merely announcing a body takes nothing from others.
  if (!lease_.Grow(request_.body.size())) return Refuse(Overloaded("request bodies in memory"));
  parser_.has_body() ? Serve() : ReadMore();
}

void Connection::Serve() {
  state_ = State::kServing;
  auto reply = [self = shared_from_this()](Response response) {
    self->Post([self, response = std::move(response)]() mutable {
      self->Resume(std::move(response), nullptr);
    });
  };
  dispatcher_.Serve({.request = request_, .lease = lease_, .reply = std::move(reply)});
}

void Connection::Refuse(const Refusal& refusal) {
  last_reply_ = true;
  Reply(dispatcher_.Refuse(request_, refusal));
}

void Connection::Reply(Response response) {
  std::string().swap(request_.body);
  DropStreams();
  if (response.stream) OpenDownload(response);
  response.headers.emplace_back("X-Request-Id", request_.id);
  dispatcher_.Observe(request_, response.status, Now() - request_.began);

  last_reply_ = last_reply_ || draining_ || !parser_.has_body() || !parser_.keep_alive();
  Persistence persistence = Persistence::kClose;
  if (!last_reply_) {
    persistence = parser_.is_http_1_0() ? Persistence::kKeepAlive : Persistence::kImplied;
  }
  Enter(State::kReplying, timeouts_.transfer);
  output_.Load(std::move(response), request_.method == "HEAD", persistence);
  Write(output_.unsent());
}

void Connection::FinishReply() {
  download_.reset();
  lease_.Shrink(0);
  if (!last_reply_) {
    parser_.Reset();
    Enter(State::kIdle, timeouts_.idle);
    return AwaitRequest();
  }
  if (parser_.has_body() && input_.unread().empty() && !HasInput()) return Close();
  // Closing on a client that is still sending resets the connection, and it loses the reply.
  EndOutput();
  Enter(State::kLingering, timeouts_.linger);
  linger_end_ = deadline_ + timeouts_.transfer;
  Linger();
}

void Connection::Linger() {
  input_.Consume(input_.unread().size());
  if (!reading_) ReadMore();
}

void Connection::Delegate(Dispatcher::Step step, Continuation next) {
  state_ = State::kServing;
  auto done = [self = shared_from_this(), next](std::optional<Response> response) {
    self->Post([self, next, response = std::move(response)]() mutable {
      self->Resume(std::move(response), next);
    });
  };
  dispatcher_.Advance(request_, std::move(step), std::move(done));
}

void Connection::Resume(std::optional<Response> response, Continuation next) {
  // A reply that has begun cannot give way to another.
  if (response && download_) Close();
  if (state_ == State::kServing) return response ? Reply(*std::move(response)) : (this->*next)();
  if (response && response->stream) dispatcher_.Discard(std::move(response->stream->source));
  DropStreams();
}

void Connection::OpenUpload() {
  parser_.AllowAnyLength();
  piece_bytes_ = lease_.ReservePiece();
  Delegate([this] { return upload_->Open(); }, &Connection::InviteBody);
}

void Connection::PassPiece() {
  const auto pass = [this, last = parser_.has_body()] {
    std::optional<Response> response = upload_->Take(request_.body, last);
    request_.body.clear();
    return response;
  };
  Delegate(pass, &Connection::AwaitBody);
}

// Leaves the response only the length.
void Connection::OpenDownload(Response& response) {
  StreamedBody body = std::move(response.stream).value();
  response.stream = {.bytes = body.bytes};
  if (body.bytes == 0 || request_.method == "HEAD" || !HasContent(response)) {
    return dispatcher_.Discard(std::move(body.source));
  }
  download_ = std::make_unique<Download>(std::move(body), lease_.ReservePiece());
}

void Connection::FetchPiece() {
  const auto fetch = [this]() -> std::optional<Response> {
    const Status advanced = download_->Advance();
    if (advanced) return std::nullopt;
    LogError("The reply to {} {} was cut short: {}", request_.method, request_.path,
             advanced.error().message);
    return Response{.status = 500};
  };
  Delegate(fetch, &Connection::SendPiece);
}

void Connection::SendPiece() {
  Enter(State::kReplying, timeouts_.transfer);
  output_.LoadPiece(download_->piece());
  Write(output_.unsent());
}

void Connection::DropStreams() {
  dispatcher_.Discard(std::move(upload_));
  dispatcher_.Discard(std::move(download_));
  lease_.Shrink(0);
}

}  // namespace tarn::http
