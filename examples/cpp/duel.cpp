// A C++ game that fires Hitlab's weapon, judges with its history, logs each shot and takes edits as they are made.
//
//     cargo build --release -p hitlab-c
//     c++ examples/cpp/duel.cpp -I sdk/cpp -I crates/c/include target/release/libhitlab_c.a -pthread -o duel
//     ./duel SECONDS [PORT]

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "hitlab.h"
#define HITLAB_LOG_IMPLEMENTATION
#include "hitlab_log.hpp"

namespace {

constexpr double kViewAgeMs = 80;
constexpr std::uint64_t kRed = 1;
constexpr HitlabVec3 kEye{0, 1.65f, 0};

void check(HitlabStatus status) {
    if (status == HITLAB_STATUS_OK) return;
    std::fprintf(stderr, "%s\n", hitlab_last_error());
    std::exit(1);
}

// Red is one capsule, 15 m away, who strafes.
HitlabHitbox red_at(double time_ms) {
    const auto x = static_cast<float>(3 * std::sin(time_ms / 700));
    return {0, HITLAB_ZONE_CHEST, HITLAB_SHAPE_KIND_CAPSULE, {x, 0.3f, -15}, {x, 1.5f, -15}, 0.3f, {}};
}

hitlab::Vec3 logged(HitlabVec3 point) { return {point.x, point.y, point.z}; }

hitlab::Hitboxes logged(const HitlabHitbox& red) {
    return {hitlab::Hitbox::capsule("chest", logged(red.a), logged(red.b), red.radius)};
}

void judge(hitlab::Logger& log, HitlabHistory* history, const std::string& id, const HitlabRay& ray, double view_ms,
           double now_ms) {
    HitlabMoment moment;
    HitlabHit hit;
    HitlabHitbox tested;
    std::size_t count;
    check(hitlab_history_moment(history, view_ms, &moment));
    check(hitlab_history_cast(history, moment, &ray, HITLAB_NO_BODY, &hit));
    check(hitlab_history_pose(history, moment, kRed, &tested, 1, &count));
    log.server_shot(id, now_ms, logged(tested), hitlab::Keys().set("verdict", hit.hit ? "chest" : ""));
}

void take_edits(hitlab::Logger& log, HitlabWeapon*& weapon) {
    for (hitlab::Edit edit; log.poll_edit(edit);) {
        if (edit.kind != "weapon") continue;
        HitlabWeapon* edited;
        check(hitlab_weapon_load(edit.ron.data(), edit.ron.size(), nullptr, nullptr, &edited));
        hitlab_weapon_free(weapon);
        weapon = edited;
        std::printf("Now firing %s\n", edit.name.c_str());
    }
}

}  // namespace

int main(int count, char** words) {
    HitlabNetcode netcode;
    HitlabHistory* history;
    HitlabWeapon* weapon;
    HitlabGun* gun;
    check(hitlab_netcode_built_in("default", &netcode));
    check(hitlab_history_new(&netcode, 1, 1, &history));
    check(hitlab_weapon_built_in("carbine", &weapon));
    check(hitlab_gun_new(1, &gun));

    hitlab::Options options;
    options.title = "C++ example";
    options.max_rewind_ms = netcode.max_rewind_ms;
    if (count > 2) options.port = static_cast<std::uint16_t>(std::atoi(words[2]));
    hitlab::Logger log(options);

    const double tick_ms = 1000 / netcode.tick_hz, end_ms = 1000 * (count > 1 ? std::atof(words[1]) : 30);
    for (std::uint32_t tick = 0; tick * tick_ms < end_ms; ++tick) {
        const double now_ms = tick * tick_ms, view_ms = now_ms - kViewAgeMs;
        const HitlabHitbox live = red_at(now_ms), drawn = red_at(view_ms);
        const HitlabBody red{kRed, &live, 1, 0, false};
        check(hitlab_history_record(history, tick, &red, 1));
        take_edits(log, weapon);

        const HitlabAngles look{std::atan2(drawn.a.x, -drawn.a.z) * 57.29578f, -3};
        for (HitlabShot shot; check(hitlab_gun_poll(gun, weapon, now_ms, view_ms > 0, {}, &shot)), shot.fired;) {
            HitlabRay ray{kEye, {}, 100, 0, 0};
            check(hitlab_shot_direction(&shot, look, 0, &ray.direction));
            // In a real game the id, the ray and `view_ms` cross the network between these two lines.
            const std::string id = log.client_shot(logged(kEye), logged(ray.direction), view_ms, logged(drawn));
            judge(log, history, id, ray, view_ms, now_ms);
            if (shot.needs_pull) check(hitlab_gun_pull(gun, shot.at_ms));
        }
        HitlabGunStatus status;
        check(hitlab_gun_status(gun, weapon, now_ms, {}, &status));
        if (status.magazine == 0) check(hitlab_gun_reload(gun, weapon, now_ms));
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(tick_ms));
    }
    hitlab_gun_free(gun);
    hitlab_weapon_free(weapon);
    hitlab_history_free(history);
}
