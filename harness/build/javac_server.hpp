#pragma once

#include "harness/build/javac_protocol.hpp"
#include "harness/launch/stage.hpp"
#include "harness/supervisor/spool.hpp"

#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

namespace usbox {

// One JVM that runs UsboxJavac.java in a box of its own. That is one long run, which a thread of its own
// supervises, so its limits hold even between compilations. The server places each program's files itself,
// so the harness writes nothing in a folder where a process is alive.
//
// For use by one thread at a time. After any std::runtime_error it is of no further use.
class JavacServer {
public:
    // Returns once the JVM is ready. `java` is the one beside the javac that it stands in for.
    JavacServer(Host& host, const Stage& stage, const std::string& java, std::stop_token interrupt);

    JavacReply ask(std::string_view request, Duration patience);
    // Holds the last request's files, and what was made of them.
    [[nodiscard]] const os::Fd& working_folder() const { return working_folder_; }

private:
    // What the supervising thread tells the asking one.
    class Inbox final : public OutputSink {
    public:
        void write(std::string_view bytes) override;
        // The first reason stands.
        void close(std::string reason);
        // Throws if it is closed, or holds anything but a reply or the start of one.
        std::optional<JavacReply> take_reply();

        [[nodiscard]] const os::Doorbell& doorbell() const { return doorbell_; }

    private:
        os::Doorbell doorbell_;
        std::mutex mutex_;
        std::string bytes_;
        std::optional<std::string> closed_because_;
    };

    void supervise(const Command& command, unsigned cores, const std::stop_token& stop);

    std::stop_token interrupt_;
    std::unique_ptr<Box> box_;
    os::Fd working_folder_;
    os::Pipe requests_ = os::make_pipe(); // We keep both ends, so a write never raises SIGPIPE.
    Inbox inbox_;
    std::jthread supervision_; // Last, so that the JVM has ended before the rest is destroyed.
};

} // namespace usbox
