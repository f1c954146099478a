// When a Worker does its work again, and which attempt counts. The rules are at the head of worker.hpp.

#include "harness/launch/worker.hpp"

#include <exception>
#include <utility>

namespace usbox {
namespace {

constexpr int most_pauses = 8;
constexpr int most_interrupted_attempts = 5;

// These pass through `work`, which must not take them for errors.
struct DoesNotCount {};
struct CallInterrupted {};
struct NeedsColdStart {};

// Returns the error that `work` throws, if a program may have caused it. The host's own troubles pass
// through.
std::exception_ptr error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const BoxFailure&) {
        throw;
    } catch (const Starvation&) {
        throw;
    } catch (const Pause&) {
        throw;
    } catch (const std::runtime_error&) {
        return std::current_exception();
    }
    return nullptr;
}

} // namespace

void Worker::always_redirect() {
    if (host_.modes().isolation == Isolation::landlock) {
        first_redirection_ = Redirection::on;
    }
}

void Worker::settle(const std::function<void()>& work) {
    is_second_attempt_ = false;
    redirect(first_redirection_);
    // A checker that lacks a /tmp, for one, ends in an error.
    const std::exception_ptr error = error_of([&] { attempt(work); });
    if (error) {
        attempt_.has_failed = true;
    }
    if (deserves_second_attempt() && counts_when_redirected(work)) {
        return;
    }
    redirect(first_redirection_);
    if (error) {
        std::rethrow_exception(error);
    }
}

bool Worker::deserves_second_attempt() const {
    const bool lacked_a_tmp =
        host_.modes().isolation == Isolation::landlock && redirection_ == Redirection::off;
    return lacked_a_tmp && attempt_.has_failed && !attempt_.ended_at_a_limit;
}

bool Worker::counts_when_redirected(const std::function<void()>& work) {
    is_second_attempt_ = true;
    redirect(Redirection::on);
    try {
        const std::exception_ptr error = error_of([&] { attempt(work); });
        // Without a box, nothing tells whether the program would have used its /tmp.
        if (error && (has_used_tmp() || !box_)) {
            std::rethrow_exception(error);
        }
        return !error;
    } catch (const DoesNotCount&) {
        return false;
    }
}

void Worker::attempt(const std::function<void()>& work) {
    int pauses = 0;
    bool has_lost_a_box = false;
    interrupted_attempts_ = 0;
    // Only a PID namespace keeps a template out of its runs' reach.
    const Modes& modes = host_.modes();
    allow_warm_starts(modes.startup == Startup::warm && modes.isolation == Isolation::namespaces);
    while (true) {
        attempt_ = {};
        if (companion_ != nullptr) {
            companion_->attempt_ = {};
        }
        try {
            work();
            return;
        } catch (const NeedsColdStart&) {
            allow_warm_starts(false);
        } catch (const CallInterrupted&) {
            ++interrupted_attempts_;
        } catch (const Pause&) {
            if (++pauses == most_pauses) {
                throw;
            }
        } catch (const BoxFailure&) {
            box_.reset();
            if (has_lost_a_box) {
                throw;
            }
            has_lost_a_box = true;
        }
    }
}

void Worker::allow_warm_starts(bool are_allowed) {
    may_start_warm_ = are_allowed;
    if (companion_ != nullptr) {
        companion_->may_start_warm_ = are_allowed;
    }
}

void Worker::review_warm_start(const Outcome& outcome) const {
    if (may_start_warm_ && box_ && box_->needs_cold_run(outcome)) {
        throw NeedsColdStart();
    }
}

void Worker::review(bool has_failed) {
    if (has_failed) {
        attempt_.has_failed = true;
        // The call may be why it failed, or why it never came to use /tmp. If the last attempt is interrupted
        // too, and counts, `raise_refusals` holds the result.
        if (had_a_call_interrupted() && interrupted_attempts_ + 1 < most_interrupted_attempts) {
            throw CallInterrupted();
        }
    }
    if (is_second_attempt_ && !has_used_tmp()) {
        throw DoesNotCount();
    }
}

bool Worker::has_used_tmp() const {
    return attempt_.has_used_tmp || (companion_ != nullptr && companion_->attempt_.has_used_tmp);
}

bool Worker::had_a_call_interrupted() const {
    return attempt_.had_a_call_interrupted ||
           (companion_ != nullptr && companion_->attempt_.had_a_call_interrupted);
}

void Worker::redirect(Redirection redirection) {
    for (Worker* worker : {this, companion_}) {
        if (worker != nullptr && worker->redirection_ != redirection) {
            worker->redirection_ = redirection;
            std::swap(worker->box_, worker->other_box_);
        }
    }
}

} // namespace usbox
