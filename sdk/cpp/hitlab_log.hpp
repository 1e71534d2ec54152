// Logs a game's shots for Hitlab, to its live link or to files. C++14, with no dependencies, exceptions or RTTI.
// In one source file, define HITLAB_LOG_IMPLEMENTATION before including this. Link with -pthread, or with ws2_32.
//
//     hitlab::Logger log;
//     std::string id = log.client_shot(origin, direction, view_ms, drawn);   // send `id` with the shot
//     log.server_shot(id, server_ms, tested);
//
// Any thread may call a logger. A call only queues a line: a thread of the logger's own does all input and output.
// License: MIT or Apache-2.0.

#ifndef HITLAB_LOG_HPP
#define HITLAB_LOG_HPP

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace hitlab {

// In the units and axes of the logger's options.
struct Vec3 {
    double x, y, z;
};

struct Quat {
    double x, y, z, w;
};

// One shape in world space. Its zone is head, chest, stomach, arms, legs or a bone's name.
struct Hitbox {
    enum class Shape { Sphere, Capsule, Box };

    static Hitbox sphere(const std::string& zone, Vec3 center, double radius) {
        return {zone, Shape::Sphere, center, {}, radius, {}};
    }
    // `a` and `b` are the centers of its caps.
    static Hitbox capsule(const std::string& zone, Vec3 a, Vec3 b, double radius) {
        return {zone, Shape::Capsule, a, b, radius, {}};
    }
    // `half` is half its size along its own axes.
    static Hitbox box(const std::string& zone, Vec3 center, Vec3 half, Quat rotation = {0, 0, 0, 1}) {
        return {zone, Shape::Box, center, half, 0, rotation};
    }

    std::string zone;
    Shape shape;
    Vec3 a, b;
    double radius;
    Quat rotation;
};

using Hitboxes = std::vector<Hitbox>;

// More keys of a shot log's line: `Keys().set("target", "Red").set("velocity", velocity)`. Text is UTF-8.
class Keys {
public:
    Keys& set(const char* key, const std::string& text);
    Keys& set(const char* key, double number);
    Keys& set(const char* key, const Vec3& vector);
    Keys& set(const char* key, const std::vector<Vec3>& vectors);
    Keys& set(const char* key, const Hitboxes& hitboxes);

private:
    friend class Logger;
    void open(const char* key);
    void write(const std::string& text);
    void write(double number);
    void write(const Vec3& vector);
    void write(const Hitbox& hitbox);
    template <typename Item>
    Keys& list(const char* key, const std::vector<Item>& items);
    void require(bool holds, const char* otherwise);
    bool has(const std::string& key) const;

    // Each member starts with a comma.
    std::string members_;
    const char* problem_ = nullptr;
};

struct Options {
    // Where Hitlab listens: an IPv4 or IPv6 address, not a name. Any but loopback needs the token.
    std::string host = "127.0.0.1";
    std::uint16_t port = 27415;
    std::string token;
    // Writes a new file in this folder instead. Only the last part of the path is made if it is missing.
    std::string folder;

    std::string units = "m";
    std::string up = "y";
    std::string handedness = "right";
    // The server's rewind cap, or 0 if it is not known.
    double max_rewind_ms = 0;
    std::string title;
    std::string level;
};

// A weapon or an aim profile as it now is in Hitlab.
struct Edit {
    // "weapon" or "profile".
    std::string kind;
    std::string name;
    // Its file's name, without ".ron".
    std::string file;
    // The whole file, for hitlab_weapon_load or hitlab_profile_load.
    std::string ron;
    // Each field by its path, such as "fire.rpm". A choice, such as "fire", holds its name.
    std::map<std::string, std::string> fields;

    // `otherwise` if there is no such number. True and false are 1 and 0.
    double number(const std::string& path, double otherwise) const;
};

struct Status {
    // To Hitlab, or to the file.
    bool connected = false;
    // Lines that are yet to be sent or written.
    std::uint64_t waiting = 0;
    // Lines that were malformed, found the queue full, or were not confirmed when the link broke.
    std::uint64_t dropped = 0;
    // The last thing that went wrong.
    std::string problem;
};

class Logger {
public:
    explicit Logger(const Options& options = Options());
    // Waits up to 2 s for what is queued to arrive.
    ~Logger();
    Logger(const Logger&) = delete;
    Logger& operator=(const Logger&) = delete;

    // In the frame that fires. `drawn` is the target as this frame draws it, and `view_ms` the server time that it
    // shows. Returns the shot's id, for the server.
    std::string client_shot(const Vec3& origin, const Vec3& direction, double view_ms, const Hitboxes& drawn,
                            Keys more = Keys());
    // After the rewind. `tested` is the same target's hitboxes, in the same order.
    void server_shot(const std::string& id, double server_ms, const Hitboxes& tested, Keys more = Keys());
    // For kill cams, 20 to 30 times a second for each body. A client sets "seen_by" to its own name.
    void pose(const std::string& body, double time_ms, const Hitboxes& hitboxes, Keys more = Keys());

    // Takes the next edit, if one has come. Of several edits of one asset, only the newest is kept.
    bool poll_edit(Edit& edit);
    Status status() const;

private:
    void submit(const Keys& line, bool is_pose);

    struct Worker;
    std::unique_ptr<Worker> worker_;
};

}  // namespace hitlab

#endif  // HITLAB_LOG_HPP

#if defined(HITLAB_LOG_IMPLEMENTATION) && !defined(HITLAB_LOG_IMPLEMENTED)
#define HITLAB_LOG_IMPLEMENTED

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <locale>
#include <mutex>
#include <random>
#include <sstream>
#include <thread>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#include <share.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32.lib")
#endif
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace hitlab {
namespace detail {

using Clock = std::chrono::steady_clock;
using Ms = std::chrono::milliseconds;

constexpr std::size_t kQueueBytes = 16 << 20;
constexpr std::size_t kBatchBytes = 256 << 10;
constexpr std::size_t kLongestReply = 16 << 20;
// Hitlab reads logs of up to twice this.
constexpr std::size_t kFileBytes = 128 << 20;
constexpr std::size_t kLongestList = 256;
constexpr int kRestMs = 4, kRetryMs = 250, kGreetingMs = 5000, kClosingMs = 2000;

#ifdef _WIN32
using Socket = SOCKET;
using Length = int;
constexpr Socket kNoSocket = INVALID_SOCKET;
constexpr int kSendFlags = 0;
struct Network {
    Network() {
        WSADATA data;
        WSAStartup(MAKEWORD(2, 2), &data);
    }
    ~Network() { WSACleanup(); }
};
inline bool would_block() { return WSAGetLastError() == WSAEWOULDBLOCK; }
inline void close_socket(Socket link) { closesocket(link); }
inline bool prepare(Socket link) {
    u_long on = 1;
    return ioctlsocket(link, static_cast<long>(FIONBIO), &on) == 0;
}
inline bool has_answer(Socket link) {
    WSAPOLLFD it{link, POLLOUT, 0};
    return WSAPoll(&it, 1, 0) > 0;
}
inline std::wstring wide(const std::string& text) {
    std::wstring units(text.size() + 1, L'\0');
    MultiByteToWideChar(CP_UTF8, 0, text.c_str(), -1, &units[0], static_cast<int>(units.size()));
    return units;
}
inline std::FILE* create(const std::string& folder, const std::string& name) {
    CreateDirectoryW(wide(folder).c_str(), nullptr);
    return _wfsopen(wide(folder + "/" + name).c_str(), L"ab", _SH_DENYWR);
}
#else
using Socket = int;
using Length = std::size_t;
constexpr Socket kNoSocket = -1;
#ifdef MSG_NOSIGNAL
constexpr int kSendFlags = MSG_NOSIGNAL;
#else
constexpr int kSendFlags = 0;
#endif
struct Network {};
inline bool would_block() { return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR; }
inline void close_socket(Socket link) { ::close(link); }
inline bool prepare(Socket link) {
#ifdef SO_NOSIGPIPE
    const int on = 1;
    setsockopt(link, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return fcntl(link, F_SETFD, FD_CLOEXEC) == 0 && fcntl(link, F_SETFL, O_NONBLOCK) == 0;
}
inline bool has_answer(Socket link) {
    pollfd it{link, POLLOUT, 0};
    return ::poll(&it, 1, 0) > 0;
}
inline std::FILE* create(const std::string& folder, const std::string& name) {
    mkdir(folder.c_str(), 0777);
    return std::fopen((folder + "/" + name).c_str(), "ab");
}
#endif

// The time in seconds, so that files sort by age, then 64 random bits.
inline std::string new_session() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    std::random_device device;
    // The clock covers for a random_device that repeats itself, as an old MinGW's does.
    const unsigned high = device(), low = device() ^ static_cast<unsigned>(now.count());
    const auto seconds = static_cast<unsigned>(std::chrono::duration_cast<std::chrono::seconds>(now).count());
    char text[32];
    std::snprintf(text, sizeof text, "%08x%08x%08x", seconds, high, low);
    return text;
}

// Reads one of Hitlab's lines into text by path, as in `values.fire.rpm`. Null leaves no entry.
class Reply {
public:
    explicit Reply(const std::string& line) : at_(line.c_str()) { value("", 0); }
    std::map<std::string, std::string> fields;

private:
    bool take(char letter) {
        at_ += std::strspn(at_, " \t\r");
        return *at_ == letter && ++at_;
    }

    bool value(const std::string& path, int depth) {
        const std::string prefix = path.empty() ? path : path + ".";
        if (depth > 64) return false;
        if (take('"')) return text(fields[path]);
        if (take('[')) {
            for (int index = 0; !take(']'); ++index) {
                if ((index > 0 && !take(',')) || !value(prefix + std::to_string(index), depth + 1)) return false;
            }
        } else if (take('{')) {
            for (bool first = true; !take('}'); first = false) {
                std::string key;
                if ((!first && !take(',')) || !take('"') || !text(key) || !take(':')) return false;
                // A choice's name starts with a capital, and is no part of a field's path.
                const bool is_choice = key[0] >= 'A' && key[0] <= 'Z';
                if (is_choice) fields[path] = key;
                if (!value(is_choice ? path : prefix + key, depth + 1)) return false;
            }
        } else {
            const std::string word(at_, std::strcspn(at_, ",]} "));
            at_ += word.size();
            if (word != "null") fields[path] = word;
            return !word.empty();
        }
        return true;
    }

    // Hitlab writes \u only for control characters.
    bool text(std::string& out) {
        static const char names[] = "bfnrt", meanings[] = "\b\f\n\r\t";
        for (out.clear(); *at_ != '"'; ++at_) {
            if (*at_ == '\0') return false;
            if (*at_ != '\\') {
                out += *at_;
            } else if (*++at_ == 'u' && std::strspn(at_ + 1, "0123456789abcdefABCDEF") >= 4) {
                out += static_cast<char>(std::strtol(std::string(at_ + 1, 4).c_str(), nullptr, 16));
                at_ += 4;
            } else if (*at_ == '\0') {
                return false;
            } else {
                const char* name = std::strchr(names, *at_);
                out += name ? meanings[name - names] : *at_;
            }
        }
        ++at_;
        return true;
    }

    const char* at_;
};

}  // namespace detail

Keys& Keys::set(const char* key, const std::string& text) {
    open(key);
    write(text);
    return *this;
}

Keys& Keys::set(const char* key, double number) {
    open(key);
    write(number);
    return *this;
}

Keys& Keys::set(const char* key, const Vec3& vector) {
    open(key);
    write(vector);
    return *this;
}

template <typename Item>
Keys& Keys::list(const char* key, const std::vector<Item>& items) {
    require(items.size() <= detail::kLongestList, "a list has more than 256 items");
    open(key);
    members_ += '[';
    for (const Item& item : items) {
        if (&item != items.data()) members_ += ',';
        write(item);
    }
    members_ += ']';
    return *this;
}

Keys& Keys::set(const char* key, const std::vector<Vec3>& vectors) { return list(key, vectors); }
Keys& Keys::set(const char* key, const Hitboxes& hitboxes) { return list(key, hitboxes); }

void Keys::open(const char* key) {
    members_ += ',';
    write(std::string(key));
    members_ += ':';
}

void Keys::write(const std::string& text) {
    members_ += '"';
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') members_ += '\\';
        members_ += static_cast<unsigned char>(letter) < 0x20 ? ' ' : letter;
    }
    members_ += '"';
}

// From whole numbers, since printf and streams follow the locale.
void Keys::write(double number) {
    // By its bits, since -ffast-math takes every number to be finite. The exponent is that of 2^60.
    std::uint64_t bits;
    std::memcpy(&bits, &number, sizeof bits);
    if ((bits >> 52 & 0x7ff) >= 1023 + 60) return require(false, "a number is not finite");
    const double size = std::fabs(number), whole = std::floor(size);
    const long long parts = 10000000, fraction = std::llround((size - whole) * 1e7);
    if (number < 0) members_ += '-';
    members_ += std::to_string(static_cast<long long>(whole) + fraction / parts);
    if (fraction % parts == 0) return;
    const std::string digits = std::to_string(parts + fraction);
    members_ += '.';
    members_.append(digits, 1, digits.find_last_not_of('0'));
}

void Keys::write(const Vec3& vector) {
    members_ += '[';
    write(vector.x);
    members_ += ',';
    write(vector.y);
    members_ += ',';
    write(vector.z);
    members_ += ']';
}

void Keys::write(const Hitbox& hitbox) {
    require(!hitbox.zone.empty(), "a hitbox has no zone");
    members_ += "{\"zone\":";
    write(hitbox.zone);
    if (hitbox.shape == Hitbox::Shape::Box) {
        const Quat& turn = hitbox.rotation;
        const double length = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
        require(std::fabs(length - 1) < 0.05, "a box's rotation is not a unit quaternion");
        require(hitbox.b.x >= 0 && hitbox.b.y >= 0 && hitbox.b.z >= 0, "a hitbox has a negative size");
        members_ += ",\"box\":{\"center\":";
        write(hitbox.a);
        set("half", hitbox.b).set("rotation", Vec3{turn.x, turn.y, turn.z});
        members_.back() = ',';
        write(turn.w);
        members_ += ']';
    } else {
        const bool is_sphere = hitbox.shape == Hitbox::Shape::Sphere;
        require(hitbox.radius >= 0, "a hitbox has a negative size");
        members_ += is_sphere ? ",\"sphere\":{\"center\":" : ",\"capsule\":{\"a\":";
        write(hitbox.a);
        if (!is_sphere) set("b", hitbox.b);
        set("radius", hitbox.radius);
    }
    members_ += "}}";
}

void Keys::require(bool holds, const char* otherwise) {
    if (!holds && !problem_) problem_ = otherwise;
}

bool Keys::has(const std::string& key) const { return members_.find(",\"" + key + "\":") != std::string::npos; }

double Edit::number(const std::string& path, double otherwise) const {
    const auto field = fields.find(path);
    if (field == fields.end()) return otherwise;
    if (field->second == "true" || field->second == "false") return field->second == "true" ? 1 : 0;
    std::istringstream text(field->second);
    text.imbue(std::locale::classic());
    double value = 0;
    return text >> value ? value : otherwise;
}

struct Logger::Worker : detail::Network {
    using Clock = detail::Clock;
    using Ms = detail::Ms;

    Options options;
    std::string session = detail::new_session(), header;
    std::atomic<std::uint64_t> shots{0};
    std::atomic<bool> closing{false};
    std::thread thread;

    // The mutex guards these, and is never held during input or output.
    std::mutex mutex;
    std::deque<std::string> queue;
    std::size_t queued_bytes = 0;
    std::deque<Edit> edits;
    Status status;

    // Whole lines that have left the queue, of which `written` bytes are out.
    std::string batch;
    std::size_t written = 0;
    Clock::time_point retry_at, greet_by;

    std::FILE* file = nullptr;
    std::size_t file_bytes = 0;
    int files = 0;

    detail::Socket link = detail::kNoSocket;
    bool header_sent = false, greeted = false;
    std::string replies;
    std::uint64_t sent = 0, received = 0;

    void run() {
        while (!closing) {
            step();
            std::this_thread::sleep_for(Ms(detail::kRestMs));
        }
        // One more try, at once. If nobody answers, there is nothing to wait for.
        retry_at = Clock::time_point();
        const auto deadline = Clock::now() + Ms(detail::kClosingMs);
        while ((refill() || received < sent) && retry_at == Clock::time_point() && Clock::now() < deadline) {
            step();
            std::this_thread::sleep_for(Ms(1));
        }
        close_file();
        if (link != detail::kNoSocket) detail::close_socket(link);
    }

    void step() {
        if (Clock::now() < retry_at) return;
        if (!options.folder.empty()) return write_file();
        if (link == detail::kNoSocket && !dial()) return;
        if (!greeted && Clock::now() > greet_by) return hang_up("Hitlab does not answer at " + place());
        if (!header_sent && !send_header()) return;
        // Reading comes first, so that nothing is written into a link that has closed.
        if (read_replies() && greeted) send_lines();
    }

    // Whether there is anything to write.
    bool refill() {
        if (written < batch.size()) return true;
        batch.clear();
        written = 0;
        std::lock_guard<std::mutex> lock(mutex);
        for (; !queue.empty() && batch.size() < detail::kBatchBytes; queue.pop_front()) {
            batch += queue.front();
            queued_bytes -= queue.front().size();
        }
        return !batch.empty();
    }

    // Counts `bytes` more of the batch as out, and returns how many lines they end.
    std::uint64_t advance(std::size_t bytes) {
        const auto lines = static_cast<std::uint64_t>(std::count(&batch[written], &batch[written + bytes], '\n'));
        written += bytes;
        std::lock_guard<std::mutex> lock(mutex);
        status.waiting -= lines;
        return lines;
    }

    void set_connected() {
        std::lock_guard<std::mutex> lock(mutex);
        status.connected = true;
    }

    // Hitlab leaves out a line that was cut short, so that one starts again. No whole line is ever repeated.
    void fail(const std::string& problem, std::uint64_t lost) {
        if (written > 0) written = batch.rfind('\n', written - 1) + 1;
        retry_at = Clock::now() + Ms(detail::kRetryMs);
        std::lock_guard<std::mutex> lock(mutex);
        status.connected = false;
        status.problem = problem;
        status.dropped += lost;
    }

    // Each part of a log is a new file, so no log is replaced and no two processes share one.
    void write_file() {
        while (refill()) {
            if (!file) {
                file = detail::create(options.folder, "hitlab-" + session + "-" + std::to_string(files + 1) + ".jsonl");
                if (file) std::setvbuf(file, nullptr, _IONBF, 0);
                if (!file || std::fputs(header.c_str(), file) < 0) break;
                ++files;
                file_bytes = 0;
                set_connected();
            }
            const std::size_t bytes = std::fwrite(&batch[written], 1, batch.size() - written, file);
            advance(bytes);
            if (written < batch.size()) break;
            if ((file_bytes += bytes) > detail::kFileBytes) close_file();
        }
        if (written == batch.size()) return;
        close_file();
        fail("cannot write in the folder " + options.folder, 0);
    }

    void close_file() {
        if (file) std::fclose(file);
        file = nullptr;
    }

    std::string place() const { return options.host + ":" + std::to_string(options.port); }

    bool dial() {
        addrinfo wanted{}, *address = nullptr;
        wanted.ai_socktype = SOCK_STREAM;
        wanted.ai_flags = AI_NUMERICHOST;
        if (getaddrinfo(options.host.c_str(), std::to_string(options.port).c_str(), &wanted, &address) != 0) {
            fail("the host must be an IP address, which " + options.host + " is not", 0);
            return false;
        }
        link = socket(address->ai_family, SOCK_STREAM, 0);
        const bool dials = link != detail::kNoSocket && detail::prepare(link) &&
                           (connect(link, address->ai_addr, static_cast<socklen_t>(address->ai_addrlen)) == 0 ||
                            detail::would_block());
        freeaddrinfo(address);
        greet_by = Clock::now() + Ms(detail::kGreetingMs);
        if (!dials) hang_up("Hitlab is not listening at " + place());
        return dials;
    }

    bool send_header() {
        if (!detail::has_answer(link)) return false;
        const int on = 1;
        setsockopt(link, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
        const auto bytes = send(link, header.data(), static_cast<detail::Length>(header.size()), detail::kSendFlags);
        header_sent = static_cast<std::size_t>(bytes) == header.size();
        if (!header_sent) hang_up("Hitlab is not listening at " + place());
        return header_sent;
    }

    void send_lines() {
        // A game that logs without pause must not keep the replies from being read.
        for (int round = 0; round < 16 && refill(); ++round) {
            const auto left = static_cast<detail::Length>(batch.size() - written);
            const auto bytes = send(link, &batch[written], left, detail::kSendFlags);
            if (bytes < 0 && detail::would_block()) return;
            if (bytes < 0) return hang_up("Hitlab closed the link");
            sent += advance(static_cast<std::size_t>(bytes));
        }
    }

    // Whether the link still stands.
    bool read_replies() {
        char buffer[16384];
        for (int round = 0; round < 64; ++round) {
            const auto bytes = recv(link, buffer, sizeof buffer, 0);
            if (bytes < 0 && detail::would_block()) break;
            if (bytes <= 0 || replies.size() > detail::kLongestReply) {
                hang_up("Hitlab closed the link");
                return false;
            }
            replies.append(buffer, static_cast<std::size_t>(bytes));
            for (std::size_t end; (end = replies.find('\n')) != std::string::npos; replies.erase(0, end + 1)) {
                auto fields = detail::Reply(replies.substr(0, end)).fields;
                if (fields.count("refused")) {
                    hang_up("Hitlab refused the link: " + fields["refused"]);
                    return false;
                }
                hear(fields);
            }
        }
        return true;
    }

    void hear(std::map<std::string, std::string>& fields) {
        if (fields.count("hitlab")) {
            greeted = true;
            set_connected();
        } else if (fields.count("received")) {
            received = (std::min<std::uint64_t>)(sent, std::strtoull(fields["received"].c_str(), nullptr, 10));
        } else if (fields.count("error")) {
            std::lock_guard<std::mutex> lock(mutex);
            ++status.dropped;
            status.problem = "Hitlab left out a line: " + fields["error"];
        } else if (fields.count("edit")) {
            Edit edit{fields["edit"], fields["name"], fields["file"], fields["ron"], {}};
            for (const auto& field : fields) {
                if (field.first.compare(0, 7, "values.") == 0) edit.fields[field.first.substr(7)] = field.second;
            }
            const auto is_older = [&](const Edit& other) { return other.kind == edit.kind && other.file == edit.file; };
            std::lock_guard<std::mutex> lock(mutex);
            edits.erase(std::remove_if(edits.begin(), edits.end(), is_older), edits.end());
            edits.push_back(std::move(edit));
        }
    }

    void hang_up(const std::string& problem) {
        if (link != detail::kNoSocket) detail::close_socket(link);
        fail(problem, sent - received);
        link = detail::kNoSocket;
        header_sent = greeted = false;
        sent = received = 0;
        replies.clear();
    }
};

Logger::Logger(const Options& options) : worker_(new Worker()) {
    Keys keys;
    keys.set("units", options.units).set("up", options.up).set("handedness", options.handedness);
    if (options.max_rewind_ms > 0 && options.max_rewind_ms < 1e9) keys.set("max_rewind_ms", options.max_rewind_ms);
    if (!options.title.empty()) keys.set("title", options.title);
    if (!options.level.empty()) keys.set("level", options.level);
    if (options.folder.empty()) {
        if (!options.token.empty()) keys.set("token", options.token.substr(0, options.token.find_first_of("\r\n")));
        keys.members_ += ",\"replies\":true";
    }
    worker_->options = options;
    worker_->header = "{\"format\":1" + keys.members_ + "}\n";
    worker_->thread = std::thread(&Worker::run, worker_.get());
}

Logger::~Logger() {
    worker_->closing = true;
    worker_->thread.join();
}

std::string Logger::client_shot(const Vec3& origin, const Vec3& direction, double view_ms, const Hitboxes& drawn,
                                Keys more) {
    std::string id = worker_->session + "-" + std::to_string(++worker_->shots);
    more.set("id", id).set("origin", origin).set("direction", direction).set("view_ms", view_ms).set("drawn", drawn);
    more.require(std::fabs(direction.x) + std::fabs(direction.y) + std::fabs(direction.z) > 1e-6,
                 "a direction is zero");
    submit(more, false);
    return id;
}

// A server's clock starts again when it does, so its session names the trial.
void Logger::server_shot(const std::string& id, double server_ms, const Hitboxes& tested, Keys more) {
    more.require(!id.empty() && id.size() <= 128, "a shot's id is empty or longer than 128 bytes");
    if (!more.has("trial")) more.set("trial", worker_->session);
    submit(more.set("id", id).set("server_ms", server_ms).set("tested", tested), false);
}

void Logger::pose(const std::string& body, double time_ms, const Hitboxes& hitboxes, Keys more) {
    more.require(!body.empty(), "a body has no name");
    if (!more.has("trial") && !more.has("seen_by")) more.set("trial", worker_->session);
    submit(more.set("body", body).set("time_ms", time_ms).set("pose", hitboxes), true);
}

void Logger::submit(const Keys& keys, bool is_pose) {
    std::string line = keys.members_ + "}\n";
    line[0] = '{';
    Worker& worker = *worker_;
    std::lock_guard<std::mutex> lock(worker.mutex);
    Status& status = worker.status;
    // Poses may fill only half the queue, so that they never push out a shot.
    if (keys.problem_ || (is_pose && worker.queued_bytes > detail::kQueueBytes / 2)) {
        if (keys.problem_) status.problem = keys.problem_;
        ++status.dropped;
        return;
    }
    worker.queued_bytes += line.size();
    ++status.waiting;
    worker.queue.push_back(std::move(line));
    for (; worker.queued_bytes > detail::kQueueBytes; worker.queue.pop_front()) {
        worker.queued_bytes -= worker.queue.front().size();
        --status.waiting;
        ++status.dropped;
    }
}

bool Logger::poll_edit(Edit& edit) {
    std::lock_guard<std::mutex> lock(worker_->mutex);
    if (worker_->edits.empty()) return false;
    edit = std::move(worker_->edits.front());
    worker_->edits.pop_front();
    return true;
}

Status Logger::status() const {
    std::lock_guard<std::mutex> lock(worker_->mutex);
    return worker_->status;
}

}  // namespace hitlab

#endif  // HITLAB_LOG_IMPLEMENTATION
