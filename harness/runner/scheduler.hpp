#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

namespace usbox {

// Hands numbered jobs to threads, each once all that it waits for is done, and the lowest number first.
class Scheduler {
public:
    using Job = std::size_t;

    Job add();
    void order(Job first, Job then);

    // Calls `work(thread, job)` on `threads` threads, this one among them, until every job is done or
    // `stop` is called. An exception stops it too, and is thrown again here.
    void run(unsigned threads, const std::function<void(unsigned thread, Job job)>& work);
    // From now on there are this many threads beyond those that `run` was given. For a job that is in
    // progress. A thread's number may pass to another once it has ended.
    void set_extra_threads(std::size_t count);
    // Lets the jobs in progress end, and starts no more.
    void stop();

private:
    struct Node {
        std::size_t waiting_for = 0;
        std::vector<Job> followers;
    };

    struct Thread {
        std::jthread thread;
        bool is_serving = false;
    };

    void start_thread();
    void serve(unsigned thread);
    void perform(unsigned thread, std::unique_lock<std::mutex>& lock);

    std::vector<Node> nodes_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::priority_queue<Job, std::vector<Job>, std::greater<>> ready_;
    std::function<void(unsigned, Job)> work_;
    std::size_t own_threads_ = 0;
    std::size_t extra_threads_ = 0;
    std::size_t serving_ = 0;
    std::size_t in_progress_ = 0;
    bool stopped_ = false;
    std::exception_ptr failure_;
    std::vector<Thread> threads_; // By number. The caller of `run` is the first.
};

} // namespace usbox
