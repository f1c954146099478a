#include "harness/build/javac_server.hpp"

#include "harness/launch/worker.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/supervisor/supervisor.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace usbox {

extern const std::string_view usboxjavac_java;

namespace {

constexpr Duration patience_for_start = std::chrono::minutes(1);
constexpr const char* source_name = "UsboxJavac.java";

// Java runs a source file by compiling it in memory, which is also the server's first warming up.
std::vector<std::string> server_words(const std::string& java, const std::string& empty_folder) {
    return {
        java, fmt::format("-Xmx{}", warm_javac_heap.count), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
        "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-XX:+ExitOnOutOfMemoryError",
        // By default the JVM would load its own classes from among the submitted files.
        "--class-path", empty_folder,
        // As javac's launcher sets it. Javac then takes the working folder for its class path, not the JVM's.
        "-Dapplication.home=" + std::filesystem::path(java).parent_path().parent_path().native(), source_name,
        empty_folder};
}

} // namespace

void JavacServer::Inbox::write(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    // Past the size of any reply, what is kept already shows that this is none.
    if (bytes_.size() < 4 * warm_javac_most_output.count) {
        bytes_ += bytes;
    }
    doorbell_.ring();
}

void JavacServer::Inbox::close(std::string reason) {
    const std::scoped_lock lock(mutex_);
    if (!closed_because_) {
        closed_because_ = std::move(reason);
    }
    doorbell_.ring();
}

std::optional<JavacReply> JavacServer::Inbox::take_reply() {
    const std::scoped_lock lock(mutex_);
    doorbell_.clear();
    if (closed_because_) {
        throw std::runtime_error(*closed_because_);
    }
    std::optional<JavacReply> reply = read_javac_reply(bytes_);
    if (reply) {
        bytes_.clear();
    }
    return reply;
}

JavacServer::JavacServer(Host& host, const Stage& stage, const std::string& java, std::stop_token interrupt)
    : interrupt_(std::move(interrupt)), box_(host.make_box()) {
    const os::Fd source = os::sealed_copy(usboxjavac_java);
    const std::array files{Placement{.name = source_name, .source = os::path_of(source.get())}};
    box_->prepare(stage.view(), files, warm_javac_limits);
    // A descriptor of its own, since the supervisor lists the folder through the box's.
    working_folder_ = os::open(box_->scratch().work().get(), ".", O_RDONLY | O_DIRECTORY);
    os::check(::fcntl(requests_.write.get(), F_SETFL, O_NONBLOCK), "cannot set up a pipe");

    const std::string& temporary = box_->paths().temporary;
    Command command = stage.command(server_words(java, temporary), {}, temporary, {}, {});
    supervision_ = std::jthread([this, command = std::move(command), cores = host.capacity().cores](
                                    const std::stop_token& stop) { supervise(command, cores, stop); });
    ask({}, patience_for_start);
}

void JavacServer::supervise(const Command& command, unsigned cores, const std::stop_token& stop) {
    try {
        EventLog silent;
        // Whatever it writes to stderr spoils its reply too.
        const Job job{.box = *box_,
                      .command = command,
                      .limits = warm_javac_limits,
                      .output = inbox_,
                      .errors = inbox_,
                      .log = silent};
        const Outcome outcome = Supervisor(cores, stop).run(job, requests_.read);
        inbox_.close(outcome.cause ? to_string(*outcome.cause)
                                   : "it ended with " + to_string(outcome.exit.value()));
    } catch (const std::exception& error) {
        inbox_.close(error.what());
    }
}

JavacReply JavacServer::ask(std::string_view request, Duration patience) {
    const Clock::time_point deadline = Clock::now() + patience;
    const std::stop_callback on_interrupt(interrupt_, [this] { inbox_.doorbell().ring(); });
    while (true) {
        std::optional<JavacReply> reply = inbox_.take_reply();
        if (interrupt_.stop_requested()) {
            throw Interruption();
        }
        if (reply && !request.empty()) {
            throw std::runtime_error("it replied before it was asked");
        }
        if (Clock::now() >= deadline) {
            throw std::runtime_error("it took more than " + to_string(patience));
        }
        if (reply) {
            return std::move(*reply);
        }
        const int unfinished = request.empty() ? -1 : requests_.write.get();
        std::array fds{pollfd{.fd = unfinished, .events = POLLOUT, .revents = 0},
                       pollfd{.fd = inbox_.doorbell().fd(), .events = POLLIN, .revents = 0}};
        os::poll(fds, deadline - Clock::now());
        if (fds.front().revents != 0) {
            const ssize_t written = ::write(unfinished, request.data(), request.size());
            request.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
        }
    }
}

} // namespace usbox
