// Hitlab's aim chain, weapons and rewind history in a bare C game loop. Each mode prints JSON.
//
//     cargo build --release -p hitlab-c
//     cc examples/c/tuning.c -I crates/c/include target/release/libhitlab_c.a -lm -o tuning
//     ./tuning turn presets/aim/default.ron 0.7 0.2 60     holds the stick for 1 s, as `hitlab aim turn` does
//     ./tuning fire weapons/carbine.ron 60                 holds the trigger for 3 s, as `hitlab weapon fire` does
//     ./tuning rewind presets/scenarios/default.ron 100    judges a shot that was aimed 100 ms ago

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hitlab.h"

static void check(HitlabStatus status) {
    if (status == HITLAB_STATUS_OK) return;
    fprintf(stderr, "error %d: %s\n", (int)status, hitlab_last_error());
    exit(1);
}

static char contents[1 << 21];

// Leaves the file in `contents`, and returns its length.
static size_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t length = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return length;
}

// An attachment that guns share is a file of its own, named from the weapon's folder.
static bool read_attachment(void *weapon_path, const char *path, const void **bytes, size_t *length) {
    const char *weapon = weapon_path, *slash = strrchr(weapon, '/');
    char whole[4096];
    snprintf(whole, sizeof whole, "%.*s%s", slash ? (int)(slash - weapon) + 1 : 0, weapon, path);
    *length = read_file(whole);
    *bytes = contents;
    return true;
}

static void turn(const char *path, HitlabStick stick, int fps) {
    HitlabProfile *profile;
    HitlabAim *aim;
    check(hitlab_profile_load(contents, read_file(path), &profile));
    check(hitlab_aim_new(&aim));

    double yaw_deg = 0, pitch_deg = 0;
    for (int number = 0; number < fps; number++) {
        // A game also gives its camera, its weapon and the enemies that it draws.
        HitlabAimFrame frame = {.dt_s = (float)(1.0 / fps), .forward = {0, 0, -1}, .stick = stick};
        HitlabTurn result;
        check(hitlab_aim_step(aim, profile, NULL, &frame, NULL, 0, &result));
        yaw_deg += result.turn.yaw_deg;
        pitch_deg += result.turn.pitch_deg;
    }
    printf("{\"yaw_deg\": %.17g, \"pitch_deg\": %.17g}\n", yaw_deg, pitch_deg);
    hitlab_aim_free(aim);
    hitlab_profile_free(profile);
}

static void fire(char *path, int fps) {
    HitlabWeapon *weapon;
    HitlabGun *gun;
    check(hitlab_weapon_load(contents, read_file(path), read_attachment, path, &weapon));
    check(hitlab_weapon_set(weapon, "ammo.magazine", "None"));
    check(hitlab_gun_new(1, &gun));

    const HitlabPosture standing = {0};
    const char *comma = "";
    printf("[");
    for (int number = 0; number <= 3 * fps; number++) {
        for (;;) {
            HitlabShot shot;
            check(hitlab_gun_poll(gun, weapon, 1000.0 * number / fps, true, standing, &shot));
            if (!shot.fired || shot.at_ms >= 3000) break;
            // A game traces hitlab_shot_direction for each pellet here.
            printf("%s\n{\"time_ms\": %.17g, \"recoil_deg\": [%.9g, %.9g], \"spread_deg\": %.9g}", comma, shot.at_ms,
                   shot.recoil.yaw_deg, shot.recoil.pitch_deg, shot.spread_deg);
            comma = ",";
            // This finger is as fast as the gun allows.
            if (shot.needs_pull) check(hitlab_gun_pull(gun, shot.at_ms));
        }
    }
    printf("\n]\n");
    hitlab_gun_free(gun);
    hitlab_weapon_free(weapon);
}

// The head of a runner who crosses at 5 m/s, 20 m away.
static HitlabVec3 head_at(double time_ms) {
    return (HitlabVec3){(float)(time_ms * 0.005), 1.65f, -20};
}

static void judge(const char *path, double age_ms) {
    HitlabNetcode netcode;
    HitlabHistory *history;
    HitlabWeapon *weapon;
    check(hitlab_netcode_load(contents, read_file(path), &netcode));
    check(hitlab_history_new(&netcode, 16, 20, &history));
    check(hitlab_weapon_built_in("carbine", &weapon));

    double now_ms = 0;
    for (uint32_t tick = 0; tick <= 200; tick++) {
        now_ms = tick * 1000.0 / netcode.tick_hz;
        HitlabHitbox head =
            {.zone = HITLAB_ZONE_HEAD, .kind = HITLAB_SHAPE_KIND_SPHERE, .a = head_at(now_ms), .radius = 0.12f};
        HitlabBody runner = {.id = 7, .hitboxes = &head, .hitbox_count = 1};
        check(hitlab_history_record(history, tick, &runner, 1));
    }

    HitlabVec3 seen = head_at(now_ms - age_ms);
    HitlabRay ray = {.origin = {0, seen.y, 0}, .direction = {seen.x, 0, seen.z}, .length_m = 100};
    HitlabMoment moment;
    HitlabHit hit;
    float damage = 0;
    check(hitlab_history_moment(history, now_ms - age_ms, &moment));
    check(hitlab_history_cast(history, moment, &ray, HITLAB_NO_BODY, &hit));
    if (hit.hit) check(hitlab_weapon_damage(weapon, hit.distance, hit.hitbox.zone, false, 1, &damage));
    printf("{\"hit\": %s, \"range_m\": %.9g, \"damage\": %.9g}\n", hit.hit ? "true" : "false", hit.distance, damage);
    hitlab_weapon_free(weapon);
    hitlab_history_free(history);
}

int main(int count, char **words) {
    if (count == 6 && strcmp(words[1], "turn") == 0) {
        turn(words[2], (HitlabStick){strtof(words[3], NULL), strtof(words[4], NULL)}, atoi(words[5]));
    } else if (count == 4 && strcmp(words[1], "fire") == 0) {
        fire(words[2], atoi(words[3]));
    } else if (count == 4 && strcmp(words[1], "rewind") == 0) {
        judge(words[2], atof(words[3]));
    } else {
        fputs("usage: tuning turn PROFILE X Y FPS | fire WEAPON FPS | rewind SCENARIO AGE_MS\n", stderr);
        return 2;
    }
    return 0;
}
