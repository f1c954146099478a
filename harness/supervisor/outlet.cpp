#include "harness/supervisor/outlet.hpp"

#include "harness/os/error.hpp"

#include <algorithm>
#include <array>

#include <unistd.h>

namespace usbox {

os::Pipe make_shared_pipe() {
    os::Pipe pipe = os::make_pipe();
    os::check(::fchmod(pipe.write.get(), 0666), "cannot set up a pipe");
    return pipe;
}

Outlet::Outlet(OutputSink& sink, std::optional<Bytes> limit)
    : pipe_(make_shared_pipe()), sink_(sink), limit_(limit) {
    os::check(::fcntl(pipe_.read.get(), F_SETFL, O_NONBLOCK), "cannot set up a pipe");
}

bool Outlet::pump() {
    std::array<char, 65536> buffer; // NOLINT(*-member-init): only what read fills is used
    const ssize_t count = ::read(pipe_.read.get(), buffer.data(), buffer.size());
    if (count == -1 && errno == EAGAIN) {
        return false;
    }
    const Bytes arrived{static_cast<std::size_t>(os::check(count, "cannot read the program's output"))};
    if (size_ == Bytes{} && arrived.count == buffer.size()) {
        // A large output needs fewer wake-ups in a larger pipe. The user's quota may refuse it.
        ::fcntl(pipe_.read.get(), F_SETPIPE_SZ, 1 << 19);
    }
    sink_.write({buffer.data(), std::min(arrived, limit_ ? *limit_ - size_ : arrived).count});
    size_ = size_ + arrived;
    return true;
}

std::optional<Violation> Outlet::violation() const {
    if (limit_ && size_ > *limit_) {
        return Violation{.limit = Limit::output, .allowed = *limit_, .used = size_};
    }
    return std::nullopt;
}

} // namespace usbox
