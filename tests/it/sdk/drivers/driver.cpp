// Puts the C++ logger through the script that loggers.rs describes.

#include <chrono>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <thread>

#define HITLAB_LOG_IMPLEMENTATION
#include "hitlab_log.hpp"

using hitlab::Hitbox;

static void say(const std::string& line) {
    std::printf("> %s\n", line.c_str());
    std::fflush(stdout);
}

template <typename Condition>
static void wait_until(Condition holds) {
    while (!holds()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

static hitlab::Hitboxes body(double x) {
    return {Hitbox::sphere("head", {x, 1.65, -20}, 0.125), Hitbox::capsule("legs", {x, 0.1, -20}, {x, 0.8, -20}, 0.25),
            Hitbox::box("chest", {x, 1.2, -20}, {0.2, 0.3, 0.1}, {0, 0.6, 0, 0.8})};
}

static void shoot(hitlab::Logger& log, int shots, const std::string& row) {
    for (int number = 0; number < shots; ++number) {
        const auto more = hitlab::Keys().set("row", row);
        const std::string id = log.client_shot({0, 1.65, 0}, {-1234.5, 0, -20}, 1000.25 + number, body(-1234.5), more);
        log.server_shot(id, 1100.5 + number, body(-1234.5));
    }
}

int main() {
    std::locale::global(std::locale(""));
    const std::string script = std::getenv("SCRIPT"), row = std::getenv("ROW");
    hitlab::Options options;
    options.port = static_cast<std::uint16_t>(std::atoi(std::getenv("PORT")));
    options.folder = std::getenv("FOLDER");
    options.token = std::getenv("TOKEN");
    hitlab::Logger log(options);

    if (script == "files") {
        log.client_shot({0, 0, 0}, {0, 0, 0}, 1, body(0));
        log.server_shot("", 1, body(0));
        log.pose("Red", 1, body(NAN));
        log.pose("Red", 1, body(0));
        shoot(log, 50, row);
        say(std::to_string(log.status().dropped) + " " + log.status().problem);
    } else if (script == "restart") {
        hitlab::Edit edit;
        wait_until([&] { return log.poll_edit(edit); });
        const bool is_right = edit.number("fire.rpm", 0) == 612.5 && edit.number("damage.falloff.0.from_m", 0) == 15 &&
                              edit.number("ammo.magazine", -1) == -1 && edit.ron.find("612.5") != std::string::npos;
        say(edit.kind + " " + edit.file + " " + edit.name + " " + edit.fields["fire"] +
            (is_right ? " right" : " wrong"));
        shoot(log, 50, row);
        wait_until([&] { return !log.status().connected; });
        shoot(log, 50, row);
        say("offline");
        wait_until([&] { return log.status().connected; });
        shoot(log, 50, row);
    } else if (script == "refused") {
        wait_until([&] { return !log.status().problem.empty(); });
        say(log.status().problem);
    } else {
        wait_until([&] { return log.status().connected; });
        while (log.status().dropped == 0) shoot(log, 1, row);
        say("full");
    }
}
