#include "harness/supervisor/spool.hpp"

#include "harness/os/error.hpp"
#include "harness/text/strings.hpp"

#include <cstdlib>

#include <unistd.h>

namespace usbox {
namespace {

constexpr std::size_t head_size = std::size_t{1} << 20;
constexpr std::size_t tail_size = std::size_t{16} << 10;

os::Fd make_nameless_file(const std::filesystem::path& folder) {
    std::string name = folder / "output-XXXXXX";
    os::Fd file(os::check(::mkostemp(name.data(), O_CLOEXEC), "cannot keep the output in", folder.native()));
    ::unlink(name.c_str());
    return file;
}

} // namespace

void Spool::write(std::string_view bytes) {
    size_.count += bytes.size();
    if (size_.count <= head_size) {
        head_ += bytes;
        return;
    }
    if (tail_.empty()) {
        tail_ = head_.substr(head_.size() - std::min(head_.size(), tail_size));
        if (keep_ == Keep::all) {
            overflow_ = make_nameless_file(folder_);
            os::write_all(overflow_.get(), head_);
        }
    }
    if (overflow_) {
        os::write_all(overflow_.get(), bytes);
    }
    tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), tail_size));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), tail_size));
}

std::string_view Spool::bytes() {
    if (!overflow_) {
        return head_;
    }
    if (mapped_.bytes().size() != size_.count) {
        mapped_ = os::Contents(overflow_);
    }
    return mapped_.bytes();
}

std::string Spool::excerpt(std::size_t limit) const {
    return usbox::excerpt(head_, tail_.empty() ? head_ : tail_, size_.count, limit);
}

} // namespace usbox
