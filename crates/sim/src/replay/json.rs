//! A clip as one JSON document, for scripts. Times are milliseconds on the server's clock.

use hitlab_schema::Asset;
use serde_json::{Value, json};

use super::clip::{Clip, Role};
use super::track::Track;
use crate::assets::character::Character;
use crate::game::angles::Angles;
use crate::game::body::{BodyState, SHOOTER, VICTIM};
use crate::game::effect::Kill;
use crate::game::rules::Rules;
use crate::game::view::{Posed, View};
use crate::judge::record::ShotRecord;

/// Of this document, not of the clip's file.
const FORMAT: u32 = 1;

pub fn document(clip: &Clip) -> Value {
    let events = &clip.events;
    let views = Role::ALL.map(|role| (role.name().to_owned(), clip.track(clip.viewer(role)).map(track).into()));
    json!({
        "format": FORMAT,
        "title": clip.title,
        "start_ms": clip.start.ms(),
        "end_ms": clip.end.ms(),
        "killer": clip.killer,
        "victim": clip.victim,
        "notes": list(&clip.notes, |note| json!({"time_ms": note.at.ms(), "text": note.text})),
        "seed": clip.seed,
        "scenario": clip.scenario.as_ref().map(Asset::to_text),
        "rules": clip.rules(clip.focused_shot().map(|shot| &**shot)).map(|last| rules(last)),
        "kills": list(&events.kills, kill),
        "shots": list(&events.shots, |record| shot(clip, record)),
        "round_trips": list(&events.round_trips, |trip| {
            json!({"time_ms": trip.at.ms(), "player": trip.player, "rtt_ms": trip.took.ms()})
        }),
        "lost_packets": list(&events.losses, |loss| {
            json!({"time_ms": loss.at.ms(), "player": loss.player, "direction": if loss.uplink { "up" } else { "down" }})
        }),
        "views": Value::Object(views.into_iter().collect()),
    })
}

fn list<T>(items: impl IntoIterator<Item = T>, describe: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

/// The shortest decimal of each `f32`. Widened to `f64` as it is, 1.66 would print with seventeen digits.
fn real(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}

fn point(point: glam::Vec3) -> Value {
    list(point.to_array(), real)
}

fn angles(angles: Angles) -> Value {
    list([angles.yaw, angles.pitch], real)
}

/// `seats` is there only if the two seats differ.
fn rules(rules: &Rules) -> Value {
    let seats = [SHOOTER, VICTIM].map(|player| {
        json!({
            "character": rules.character(player).to_text(),
            "weapons": list(rules.weapons(player), |weapon| weapon.to_text().into()),
        })
    });
    let mut described = json!({
        "revision": rules.revision,
        "spread_seed": rules.seed,
        "netcode": rules.netcode.to_text(),
        "map": rules.map.to_text(),
        "character": seats[0]["character"],
        "weapons": seats[0]["weapons"],
    });
    if seats[0] != seats[1] {
        described["seats"] = json!(seats);
    }
    described
}

fn kill(kill: &Kill) -> Value {
    json!({"time_ms": kill.time.ms(), "killer": kill.killer, "victim": kill.victim, "shot": kill.shot, "zone": kill.zone})
}

fn shot(clip: &Clip, shot: &ShotRecord) -> Value {
    let (claim, judged) = (shot.claim(), shot.judged.as_ref());
    let shapes = |posed: Option<&Posed>| Some(shapes(clip.rules(Some(shot))?.character(posed?.key.player), posed?));
    json!({
        "player": shot.id.player,
        "number": shot.id.number,
        "fired_ms": clip.fired_at(shot).ms(),
        "view_ms": claim.map(|claim| claim.view_time.ms()),
        "server_ms": judged.map(|judged| judged.judged_at.ms()),
        "origin": claim.map(|claim| point(claim.origin)),
        "direction": claim.map(|claim| point(claim.direction)),
        "seen": shot.seen_zone(),
        "verdict": shot.verdict(),
        "cause": shot.cause().map(|cause| cause.name()),
        "sentence": shot.sentence(),
        "miss_m": shot.miss_m().map(real),
        "age_ms": shot.age().map(|age| json!({
            "downlink": age.downlink.ms(),
            "interpolation": age.interpolation.ms(),
            "frame": age.frame.ms(),
            "uplink": age.uplink.ms(),
            "server_wait": age.server_wait.ms(),
            "total": age.total.ms(),
            "cap": age.cap.ms(),
        })),
        "drawn": shapes(shot.drawn()),
        "tested": shapes(shot.tested()),
        "live": shapes(shot.live()),
    })
}

fn shapes(character: &Character, posed: &Posed) -> Value {
    list(posed.shapes.iter().zip(&character.shapes), |(shape, hitbox)| {
        let mut described = json!(shape);
        described["zone"] = json!(hitbox.zone);
        described
    })
}

fn track(track: &Track) -> Value {
    let mut samples: Vec<_> = track.samples.iter().chain(track.exact.iter().map(|frame| &frame.sample)).collect();
    samples.sort_by_key(|sample| sample.at);
    let frames = list(samples, |sample| frame(sample.at.ms(), &sample.bare_view(track.viewer)));
    json!({"player": track.viewer, "frames": frames})
}

fn frame(time_ms: f64, view: &View) -> Value {
    let camera = &view.camera;
    let states = view.me.iter().map(|me| &me.body).chain(view.bodies.iter().map(|other| &other.state));
    json!({
        "time_ms": time_ms,
        "drawn_ms": view.drawn_time.ms(),
        "camera": view.me.as_ref().map(|_| {
            json!({"eye": point(camera.eye), "aim_deg": angles(camera.aim), "fov_deg": real(camera.fov_deg)})
        }),
        "health": view.me.as_ref().map(|me| real(me.vitals.health)),
        "bodies": list(states, body),
    })
}

fn body(state: &BodyState) -> Value {
    json!({
        "player": state.key.player,
        "life": state.key.life,
        "alive": state.alive,
        "slot": state.slot,
        "position": point(state.motion.position),
        "velocity": point(state.motion.velocity),
        "look_deg": angles(state.motion.look),
        "crouch": real(state.motion.crouch),
        "sights": real(state.motion.ads),
    })
}
