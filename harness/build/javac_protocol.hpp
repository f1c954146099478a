#pragma once

// What the harness and UsboxJavac.java say to each other. A number is four bytes, the highest first. A text
// is its size and then its bytes, and a list is its length and then its items.
//
//   request   the class path; a list of arguments; a list of files, each a name, a kind and its contents
//   reply     a status; what javac wrote to stdout; what it wrote to stderr
//
// The server opens with a reply of status 0, and then gives one for each request.

#include "harness/build/javac_command.hpp"

#include <cstdint>

namespace usbox {

// Nothing if the files hold a link, or more than a warm javac takes.
std::optional<std::string> javac_request(const JavacCommand& command, std::span<const Placement> files);

struct JavacReply {
    enum class Status : std::uint8_t {
        compiled,
        has_errors,
        declined, // Only a cold javac can tell. The server is none the worse for it.
    };

    Status status{};
    std::string output;
    std::string errors;
};

// Nothing while `bytes` may yet become a reply. Throws std::runtime_error unless they are exactly one.
std::optional<JavacReply> read_javac_reply(std::string_view bytes);

} // namespace usbox
