#include "harness/box/channel.hpp"

#include "harness/os/error.hpp"

#include <array>
#include <cstring>
#include <stdexcept>

#include <sys/socket.h>

namespace usbox::protocol {
namespace {

// Both ends come from one build, so plain values travel as their bytes.
struct Header {
    std::uint32_t type;
    std::uint32_t size;
};

constexpr std::size_t max_descriptors = 8;
struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(int) * max_descriptors)> bytes{};
};

// Walks a value for `stream`, which either writes or reads each piece.
template <typename Stream, typename Value>
void transfer(Stream& stream, Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        stream.bytes(&value, sizeof value);
    } else if constexpr (requires { Value::fields(value); }) {
        std::apply([&](auto&... field) { (transfer(stream, field), ...); }, Value::fields(value));
    } else {
        std::size_t size = value.size();
        stream.bytes(&size, sizeof size);
        if constexpr (!std::is_const_v<Value>) {
            value.resize(size);
        }
        if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
            stream.bytes(value.data(), size * sizeof(typename Value::value_type));
        } else {
            for (auto& element : value) {
                transfer(stream, element);
            }
        }
    }
}

struct Writer {
    std::string text;
    void bytes(const void* data, std::size_t size) { text.append(static_cast<const char*>(data), size); }
};

struct Reader {
    std::string_view text;
    void bytes(void* data, std::size_t size) {
        text.remove_prefix(text.copy(static_cast<char*>(data), size));
    }
};

template <std::size_t Index = 0>
Message decode(std::size_t type, Reader reader) {
    if constexpr (Index == std::variant_size_v<Message>) {
        throw std::runtime_error("the harness and usbox-box come from different builds");
    } else if (type != Index) {
        return decode<Index + 1>(type, reader);
    } else {
        std::variant_alternative_t<Index, Message> message;
        transfer(reader, message);
        return message;
    }
}

bool hung_up(ssize_t result) {
    return result == 0 || (result == -1 && (errno == EPIPE || errno == ECONNRESET));
}

bool receive_exactly(int socket, std::span<char> rest, std::vector<os::Fd>& descriptors) {
    while (!rest.empty()) {
        iovec piece{.iov_base = rest.data(), .iov_len = rest.size()};
        Control control;
        msghdr packet{};
        packet.msg_iov = &piece;
        packet.msg_iovlen = 1;
        packet.msg_control = &control;
        packet.msg_controllen = sizeof control;
        const ssize_t count = os::retry([&] { return ::recvmsg(socket, &packet, MSG_CMSG_CLOEXEC); });
        if (hung_up(count)) {
            return false;
        }
        rest = rest.subspan(static_cast<std::size_t>(os::check(count, "cannot receive a message")));
        if (const cmsghdr* rights = CMSG_FIRSTHDR(&packet)) {
            for (std::size_t offset = 0; CMSG_LEN(offset) < rights->cmsg_len; offset += sizeof(int)) {
                int fd = -1;
                std::memcpy(&fd, CMSG_DATA(rights) + offset, sizeof fd);
                descriptors.emplace_back(fd);
            }
        }
        if ((packet.msg_flags & MSG_CTRUNC) != 0) {
            throw std::system_error(EMFILE, std::generic_category(), "cannot receive descriptors");
        }
    }
    return true;
}

} // namespace

bool Channel::send(const Message& message, std::span<const int> descriptors) const {
    Writer writer{std::string(sizeof(Header), '\0')};
    std::visit([&](const auto& body) { transfer(writer, body); }, message);
    const Header header{.type = static_cast<std::uint32_t>(message.index()),
                        .size = static_cast<std::uint32_t>(writer.text.size() - sizeof(Header))};
    std::memcpy(writer.text.data(), &header, sizeof header);

    Control control;
    msghdr packet{};
    if (!descriptors.empty()) {
        packet.msg_control = &control;
        packet.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
        cmsghdr* rights = CMSG_FIRSTHDR(&packet);
        rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
    }
    for (std::span<char> rest(writer.text); !rest.empty();) {
        iovec piece{.iov_base = rest.data(), .iov_len = rest.size()};
        packet.msg_iov = &piece;
        packet.msg_iovlen = 1;
        const ssize_t count = os::retry([&] { return ::sendmsg(socket_.get(), &packet, MSG_NOSIGNAL); });
        if (hung_up(count)) {
            return false;
        }
        rest = rest.subspan(static_cast<std::size_t>(os::check(count, "cannot send a message")));
        packet.msg_control = nullptr;
        packet.msg_controllen = 0;
    }
    return true;
}

std::optional<Delivery> Channel::receive() const {
    std::vector<os::Fd> descriptors;
    Header header{};
    if (!receive_exactly(socket_.get(), {reinterpret_cast<char*>(&header), sizeof header}, descriptors)) {
        return std::nullopt;
    }
    std::string body(header.size, '\0');
    if (!receive_exactly(socket_.get(), body, descriptors)) {
        return std::nullopt;
    }
    return Delivery{.message = decode(header.type, {body}), .descriptors = std::move(descriptors)};
}

} // namespace usbox::protocol
