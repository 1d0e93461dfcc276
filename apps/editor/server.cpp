#include "server.h"

#include <httplib.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "core/platform.h"
#include "protocol/wording.h"

namespace tonemill {
namespace {

using httplib::Request;
using httplib::Response;
using nlohmann::json;
using page::max_upload_mib;
using page::new_secret;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t max_request_mib = 32;
#ifdef _WIN32
constexpr int sole_use_of_port = SO_EXCLUSIVEADDRUSE;
#else
constexpr int sole_use_of_port = SO_REUSEADDR;  // Rather than SO_REUSEPORT.
#endif

/// index, script and style. Empty in a build without Node.
const std::map<std::string, std::string>& page_files() {
  static const std::map<std::string, std::string> files{
#include "editor_page.inc"
  };
  return files;
}

/// In a time that does not tell how much of it was right.
bool is_secret(const std::string& given, const std::string& secret) {
  if (given.size() != secret.size()) return false;
  return std::transform_reduce(given.begin(), given.end(), secret.begin(), 0, std::bit_or(),
                               std::bit_xor()) == 0;
}

std::string ascii_text(const json& facts) {
  return facts.dump(-1, ' ', true, json::error_handler_t::replace);
}

void refuse(Response& response, int status, const page::Remark& why) {
  response.status = status;
  response.set_content(ascii_text(page::encoded(why)), "application/json");
}

/// Hands a request's body to `take` in pieces. The library's own limit does not hold for a chunked one.
void receive(const Request& request, const httplib::ContentReader& read, std::size_t limit_mib,
             const std::function<void(std::string_view)>& take) {
  const auto is_past_limit = [&](double bytes) { return bytes > static_cast<double>(limit_mib << 20); };
  double bytes = parse_number(request.get_header_value("Content-Length")).value_or(0);
  if (request.is_multipart_form_data()) wrong_call("send the bytes alone, not a form");
  const bool is_whole =
      !is_past_limit(bytes) && read([&, bytes_so_far = 0.0](const char* data, std::size_t size) mutable {
        if (is_past_limit(bytes = bytes_so_far += static_cast<double>(size))) return false;
        take({data, size});
        return true;
      });
  if (is_past_limit(bytes)) fail("it is larger than the limit of {} MiB", limit_mib);
  if (!is_whole) fail("it did not arrive whole");
}

class EditorServer {
 public:
  explicit EditorServer(const ServerJob& job) : editor_(job.editor) {
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(10000);
    server_.set_keep_alive_timeout(1);  // Stopping waits for idle connections.
    server_.set_payload_max_length(max_upload_mib << 20);
    server_.set_socket_options([](socket_t socket) {  // By default, another program could share the port.
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, sole_use_of_port, reinterpret_cast<const char*>(&on), sizeof on);
    });
    server_.set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data: blob:; "
          "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "same-origin"},
         {"Cache-Control", "no-store"}});
    server_.set_pre_routing_handler([this](const Request& request, Response& response) {
      return admits(request, response) ? httplib::Server::HandlerResponse::Unhandled
                                       : httplib::Server::HandlerResponse::Handled;
    });
    server_.Get("/(script.js|style.css)?",
                [this](const Request& request, Response& response) { send_page(request, response); });
    server_.Post(R"(/api/(\w+))", [this](const Request& request, Response& response,
                                         const httplib::ContentReader& read) {
      try {
        request.matches[1] == "upload" ? upload(request, response, read) : answer(request, response, read);
      } catch (const std::exception&) {
        refuse(response, 400, page::remark_on_failure());
      }
    });
    port_ = job.port == 0 ? server_.bind_to_any_port(loopback) : job.port;
    if (port_ < 0 || (job.port != 0 && !server_.bind_to_port(loopback, port_)))
      fail("cannot listen on port {}; is it in use?", job.port);
  }

  [[nodiscard]] std::string address() const {
    return fmt::format("http://{}:{}/?token={}", loopback, port_, token_);
  }
  /// Other users can read a command line, so a browser is started with an address that works once.
  [[nodiscard]] std::string one_time_address() const {
    return fmt::format("http://{}:{}/?ticket={}", loopback, port_, ticket_);
  }

  void run_until(const std::function<bool()>& is_interrupted) {
    const std::jthread watch([&](const std::stop_token& stop) {
      while (!stop.stop_requested() && !(is_interrupted() && server_.is_running()))
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      server_.stop();
    });
    server_.listen_after_bind();
  }

  [[nodiscard]] bool is_abandoned() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock && editor_.is_abandoned();
  }

 private:
  bool admits(const Request& request, Response& response) {
    const std::string host = request.get_header_value("Host");
    const bool is_our_host =
        host == fmt::format("{}:{}", loopback, port_) || host == fmt::format("localhost:{}", port_);
    if (!is_our_host ||
        (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)) {
      refuse(response, 403, {"this request comes from another site"});
    } else if (is_secret(request.get_param_value("ticket"), ticket_) && !ticket_is_used_.exchange(true)) {
      response.set_redirect(address());
    } else if (!is_secret(request.get_param_value("token"), token_)) {
      refuse(response, 403, {"open the whole address that tonemill edit printed, with its token"});
    } else {
      return true;
    }
    return false;
  }

  void send_page(const Request& request, Response& response) const {
    if (request.path == "/script.js")
      return response.set_content(page_files().at("script"), "text/javascript; charset=utf-8");
    if (request.path == "/style.css")
      return response.set_content(page_files().at("style"), "text/css; charset=utf-8");
    response.set_content(fmt::format(fmt::runtime(page_files().at("index")), fmt::arg("token", token_)),
                         "text/html; charset=utf-8");
  }

  void upload(const Request& request, Response& response, const httplib::ContentReader& read) {
    const Path path = editor_.workspace().place_for_upload(request.get_param_value("drop"),
                                                           request.get_param_value("name"));
    AtomicFile file(path);
    Origin{path.filename().string()}.blame(
        [&] { receive(request, read, max_upload_mib, [&](std::string_view bytes) { file.write(bytes); }); });
    file.commit();
    response.set_content(ascii_text(path.string()), "application/json");
  }

  void answer(const Request& request, Response& response, const httplib::ContentReader& read) {
    std::string body;
    Origin{"the request"}.blame(
        [&] { receive(request, read, max_request_mib, [&](std::string_view bytes) { body += bytes; }); });
    const json asked = json::parse(body, [](int depth, json::parse_event_t, json&) {
      if (depth > 16) wrong_call("the request is nested too deeply");
      return true;
    });
    const std::scoped_lock lock(mutex_);
    const page::Reply reply = editor_.answer(request.matches[1], asked);
    // Not application/json, which the library would spend longer compressing than sending.
    if (!reply.view) return response.set_content(reply.text, "application/octet-stream");
    const std::string facts = ascii_text(page::encoded(reply.view->facts));
    const Image& rgba = reply.view->rgba;
    const std::size_t pixel_bytes = rgba.channels[0].row_stride_bytes * rgba.extent.height;
    response.set_header("X-Pixel-Bytes", std::to_string(pixel_bytes));
    response.set_content_provider(
        pixel_bytes + facts.size(), "application/octet-stream",
        [rgba, facts, pixel_bytes](std::size_t offset, std::size_t /*length*/, httplib::DataSink& sink) {
          return offset < pixel_bytes
                     ? sink.write(rgba.channels[0].at<char>(0, 0) + offset, pixel_bytes - offset)
                     : sink.write(facts.data() + (offset - pixel_bytes),
                                  facts.size() - (offset - pixel_bytes));
        });
  }

  page::Editor editor_;
  std::mutex mutex_;
  httplib::Server server_;
  int port_ = 0;
  const std::string token_ = new_secret();
  const std::string ticket_ = new_secret();
  std::atomic<bool> ticket_is_used_ = false;
};

}  // namespace

void serve_editor(const ServerJob& job, const std::function<void(const std::string&)>& announce) {
  if (page_files().empty())
    fail("this build has no editor, since its page was not bundled; install Node and run ./dev build");
  EditorServer server(job);
  announce(server.address());
  if (!job.no_browser) open_in_browser(server.one_time_address());
  // With no image it may have been started from a shortcut, by someone who will not look for a terminal.
  server.run_until([&] { return was_interrupted() || (job.editor.image.empty() && server.is_abandoned()); });
}

}  // namespace tonemill
