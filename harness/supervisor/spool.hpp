#pragma once

#include "harness/model/units.hpp"
#include "harness/os/file.hpp"

#include <filesystem>

namespace usbox {

// Takes a program's stdout or stderr. It must not block, or the limits would go unwatched.
class OutputSink {
public:
    OutputSink() = default;
    OutputSink(const OutputSink&) = delete;
    OutputSink& operator=(const OutputSink&) = delete;
    virtual ~OutputSink() = default;

    virtual void write(std::string_view bytes) = 0;
};

// Keeps a stream in constant memory: its two ends, and if asked the whole of it in a nameless file.
class Spool final : public OutputSink {
public:
    enum class Keep : std::uint8_t { ends, all };

    Spool(Keep keep, const std::filesystem::path& folder) : keep_(keep), folder_(folder) {}

    void write(std::string_view bytes) override;

    [[nodiscard]] Bytes size() const { return size_; }
    // Without Keep::all, a long stream gives only its start. Valid until the next write.
    std::string_view bytes();
    // Visible text for a report, from at most `limit` bytes.
    [[nodiscard]] std::string excerpt(std::size_t limit) const;

private:
    Keep keep_;
    const std::filesystem::path& folder_;
    Bytes size_;
    std::string head_; // All of a short stream.
    std::string tail_;
    os::Fd overflow_;
    os::Contents mapped_;
};

} // namespace usbox
