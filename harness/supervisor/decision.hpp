#pragma once

#include "harness/model/outcome.hpp"

#include <atomic>

namespace usbox {

// The decision to end a run. Any thread may take it, and only the first does.
class Decision {
public:
    // False if it had been taken already.
    bool take(Cause cause) {
        State expected = State::open;
        if (!state_.compare_exchange_strong(expected, State::claimed)) {
            return false;
        }
        cause_ = std::move(cause);
        state_ = State::taken;
        state_.notify_all();
        return true;
    }

    // Null while the decision is open.
    [[nodiscard]] const Cause* cause() const {
        state_.wait(State::claimed);
        return state_ == State::taken ? &cause_ : nullptr;
    }

private:
    enum class State : std::uint8_t { open, claimed, taken };

    std::atomic<State> state_ = State::open;
    Cause cause_;
};

} // namespace usbox
