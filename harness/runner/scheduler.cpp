#include "harness/runner/scheduler.hpp"

#include <thread>

namespace usbox {

Scheduler::Job Scheduler::add() {
    nodes_.emplace_back();
    return nodes_.size() - 1;
}

void Scheduler::order(Job first, Job then) {
    nodes_[first].followers.push_back(then);
    ++nodes_[then].waiting_for;
}

void Scheduler::run(unsigned threads, const std::function<void(unsigned, Job)>& work) {
    for (Job job = 0; job < nodes_.size(); ++job) {
        if (nodes_[job].waiting_for == 0) {
            ready_.push(job);
        }
    }
    {
        std::vector<std::jthread> others;
        for (unsigned thread = 1; thread < threads; ++thread) {
            others.emplace_back([&, thread] { serve(thread, work); });
        }
        serve(0, work);
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Scheduler::stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
}

void Scheduler::serve(unsigned thread, const std::function<void(unsigned, Job)>& work) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopped_ || !ready_.empty() || in_progress_ == 0; });
        if (stopped_ || ready_.empty()) {
            return;
        }
        const Job job = ready_.top();
        ready_.pop();
        ++in_progress_;
        lock.unlock();
        std::exception_ptr failure;
        try {
            work(thread, job);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (failure && !failure_) {
            failure_ = failure;
            stopped_ = true;
        }
        --in_progress_;
        for (const Job follower : nodes_[job].followers) {
            if (--nodes_[follower].waiting_for == 0) {
                ready_.push(follower);
            }
        }
        changed_.notify_all();
    }
}

} // namespace usbox
