#include "harness/build/javac_protocol.hpp"

#include "harness/os/file.hpp"

#include <stdexcept>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t number_size = 4;

enum class FileKind : std::uint8_t { folder, plain, executable };

void put_number(std::string& message, std::size_t number) {
    for (const int shift : {24, 16, 8, 0}) {
        message += static_cast<char>(number >> shift);
    }
}

void put_text(std::string& message, std::string_view text) {
    put_number(message, text.size());
    message += text;
}

FileKind kind_of(const Placement& file) {
    if (file.kind == Placement::Kind::folder) {
        return FileKind::folder;
    }
    const bool is_executable =
        (fs::status(file.source).permissions() & fs::perms::owner_exec) != fs::perms::none;
    return is_executable ? FileKind::executable : FileKind::plain;
}

std::optional<std::size_t> take_number(std::string_view& bytes) {
    if (bytes.size() < number_size) {
        return std::nullopt;
    }
    std::size_t number = 0;
    for (const char byte : bytes.substr(0, number_size)) {
        number = number << 8 | static_cast<unsigned char>(byte);
    }
    bytes.remove_prefix(number_size);
    return number;
}

std::optional<std::string_view> take_text(std::string_view& bytes) {
    const std::optional<std::size_t> size = take_number(bytes);
    if (size > warm_javac_most_output.count) {
        throw std::runtime_error("it printed too much");
    }
    if (!size || bytes.size() < *size) {
        return std::nullopt;
    }
    const std::string_view text = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
    return text;
}

} // namespace

std::optional<std::string> javac_request(const JavacCommand& command, std::span<const Placement> files) {
    std::string request;
    put_text(request, command.class_path);
    put_number(request, command.arguments.size());
    for (const std::string& argument : command.arguments) {
        put_text(request, argument);
    }
    put_number(request, files.size());
    for (const Placement& file : files) {
        if (file.kind == Placement::Kind::link) {
            return std::nullopt;
        }
        const FileKind kind = kind_of(file);
        const os::Contents contents =
            kind == FileKind::folder ? os::Contents() : os::Contents::of(file.source);
        if (Bytes{request.size() + contents.bytes().size()} > warm_javac_most_input) {
            return std::nullopt;
        }
        put_text(request, file.name.native());
        put_number(request, static_cast<std::size_t>(kind));
        put_text(request, contents.bytes());
    }
    return request;
}

std::optional<JavacReply> read_javac_reply(std::string_view bytes) {
    const std::optional<std::size_t> status = take_number(bytes);
    if (!status) {
        return std::nullopt;
    }
    if (*status > static_cast<std::size_t>(JavacReply::Status::declined)) {
        throw std::runtime_error("it printed something that is no reply");
    }
    const std::optional<std::string_view> output = take_text(bytes);
    if (!output) {
        return std::nullopt;
    }
    const std::optional<std::string_view> errors = take_text(bytes);
    if (!errors) {
        return std::nullopt;
    }
    if (!bytes.empty()) {
        throw std::runtime_error("it printed more than its reply");
    }
    return JavacReply{.status = static_cast<JavacReply::Status>(*status),
                      .output = std::string(*output),
                      .errors = std::string(*errors)};
}

} // namespace usbox
