#include "harness/runner/scheduler.hpp"

#include <algorithm>
#include <system_error>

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
    work_ = work;
    std::unique_lock lock(mutex_);
    own_threads_ = threads;
    threads_.emplace_back().is_serving = true;
    serving_ = 1;
    try {
        while (serving_ < threads) {
            start_thread();
        }
    } catch (const std::system_error&) {
        failure_ = std::current_exception();
        stopped_ = true;
    }
    lock.unlock();
    serve(0);
    // Until its job has ended, any other thread may start more.
    lock.lock();
    changed_.wait(lock, [&] { return serving_ == 0; });
    lock.unlock();
    threads_.clear();
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Scheduler::stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
}

void Scheduler::set_extra_threads(std::size_t count) {
    const std::scoped_lock lock(mutex_);
    extra_threads_ = count;
    try {
        while (!stopped_ && serving_ < own_threads_ + extra_threads_) {
            start_thread();
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads are only slower
    }
}

void Scheduler::start_thread() {
    const auto number =
        static_cast<unsigned>(std::ranges::find(threads_, false, &Thread::is_serving) - threads_.begin());
    if (number == threads_.size()) {
        threads_.emplace_back();
    }
    threads_[number].thread = std::jthread([this, number] { serve(number); });
    threads_[number].is_serving = true;
    ++serving_;
}

void Scheduler::serve(unsigned thread) {
    std::unique_lock lock(mutex_);
    const auto is_surplus = [&] { return thread != 0 && serving_ > own_threads_ + extra_threads_; };
    while (true) {
        changed_.wait(lock, [&] { return stopped_ || is_surplus() || !ready_.empty() || in_progress_ == 0; });
        if (stopped_ || is_surplus() || ready_.empty()) {
            break;
        }
        perform(thread, lock);
    }
    threads_[thread].is_serving = false;
    --serving_;
    changed_.notify_all();
}

void Scheduler::perform(unsigned thread, std::unique_lock<std::mutex>& lock) {
    const Job job = ready_.top();
    ready_.pop();
    ++in_progress_;
    lock.unlock();
    std::exception_ptr failure;
    try {
        work_(thread, job);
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

} // namespace usbox
