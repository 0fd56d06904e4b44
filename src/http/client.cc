#include "http/client.h"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace tarn::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using beast::http::string_body;

beast::http::request<string_body> ToBeast(const Address& server, const Request& request) {
  beast::http::request<string_body> message;
  message.method_string(request.method);
  message.target(request.query.empty() ? request.path : request.path + "?" + request.query);
  message.set(beast::http::field::host, FormatAddress(server));
  for (const HeaderField& field : request.headers) message.set(field.name, field.value);
  message.body() = request.body;
  message.prepare_payload();
  return message;
}

Response FromBeast(beast::http::response<string_body> message) {
  Response response{.status = static_cast<int>(message.result_int()),
                    .body = {Share(std::move(message.body()))}};
  for (const auto& field : message) {
    response.headers.emplace_back(field.name_string(), field.value());
  }
  return response;
}

// Throws, as Asio does. The steps are asynchronous only because blocking ones cannot time out.
Response Exchange(const Address& server, const Request& request,
                  std::chrono::steady_clock::time_point deadline) {
  asio::io_context context;
  asio::basic_stream_socket<tcp, asio::io_context::executor_type> socket(context);
  const auto check = [](const beast::error_code& failure, auto... /*bytes*/) {
    if (failure) throw beast::system_error(failure);
  };
  const auto wait = [&] {
    context.restart();
    context.run_until(deadline);
    if (!context.stopped()) check(asio::error::timed_out);
  };

  socket.async_connect({asio::ip::make_address(server.host), server.port}, check);
  wait();

  const beast::http::request<string_body> message = ToBeast(server, request);
  beast::http::async_write(socket, message, check);
  wait();

  beast::flat_buffer buffer;
  buffer.reserve(64 * kKiB);  // Beast reads as much at once as the buffer has room for.
  beast::http::response_parser<string_body> parser;
  parser.body_limit(boost::none);
  parser.skip(request.method == "HEAD");
  beast::http::async_read(socket, buffer, parser, check);
  wait();
  return FromBeast(parser.release());
}

}  // namespace

Result<Response> Send(const Address& server, const Request& request,
                      std::chrono::milliseconds timeout) {
  const Address resolved = TARN_TRY(Resolve(server));
  try {
    return Exchange(resolved, request, std::chrono::steady_clock::now() + timeout);
  } catch (const beast::system_error& error) {
    return Fail(ErrorCode::kIo, "No reply from {}: {}", FormatAddress(server),
                error.code().message());
  }
}

}  // namespace tarn::http
