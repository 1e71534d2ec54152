//! One shot as a line of the shot log.

use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::netcode::Policy;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::{BodyKey, VICTIM};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::judge::{Cause, Finding};
use serde::Serialize;

/// How each line begins. It tells our logs from an engine's, which must never be replaced unasked.
pub const SHOT_LINE_START: &str = r#"{"written_by":"hitlab","#;

#[derive(Serialize)]
struct LogLine {
    written_by: &'static str,
    #[serde(flatten)]
    labels: ShotLabels,
    #[serde(flatten)]
    parties: Option<ShotParties>,
    view_ms: f64,
    server_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rewind_ms: Option<f64>,
    origin: [f32; 3],
    direction: [f32; 3],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pellets: Vec<[f32; 3]>,
    #[serde(flatten)]
    swing: Option<Swing>,
    seen: Option<Zone>,
    verdict: Option<Zone>,
    cause: Option<&'static str>,
    drawn: Vec<Zoned>,
    tested: Vec<Zoned>,
}

#[derive(Serialize)]
pub struct ShotLabels {
    pub row: serde_json::Value,
    pub trial: u64,
    /// The drawn target's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity: Option<[f32; 3]>,
}

/// What a game of several people adds.
#[derive(Serialize)]
struct ShotParties {
    shooter: String,
    target: Option<String>,
    weapon: String,
    /// Why it missed on both sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    miss: Option<&'static str>,
}

#[derive(Serialize)]
struct Swing {
    radius: f32,
    range: f32,
}

#[derive(Serialize)]
pub struct Zoned {
    pub zone: Zone,
    #[serde(flatten)]
    pub shape: Shape,
}

/// `None` for a record that holds neither half of its shot.
pub fn shot_line(row: usize, trial: u64, shot: &ShotRecord, setup: &Setup) -> Option<String> {
    let labels = ShotLabels { row: row.into(), trial, velocity: None };
    line(labels, None, shot, &setup.weapon, &setup.character)
}

/// As [`shot_line`], for a game in which anyone may shoot at anyone, with any weapon.
pub fn played_shot_line(labels: ShotLabels, shot: &ShotRecord, rules: &Rules) -> Option<String> {
    let (claim, target) = (shot.claim()?, shot.target());
    let weapon = rules.weapon(shot.id.player, claim.slot);
    let body = |key: BodyKey| format!("{}.{}", key.player.0, key.life);
    let parties = ShotParties {
        shooter: body(BodyKey { player: shot.id.player, life: claim.life }),
        target: target.map(body),
        weapon: weapon.name.clone(),
        miss: if let Finding::Missed(cause) = shot.finding() { Some(cause.map_or("aim", Cause::name)) } else { None },
    };
    line(labels, Some(parties), shot, weapon, rules.character(target.map_or(VICTIM, |key| key.player)))
}

fn line(
    labels: ShotLabels,
    parties: Option<ShotParties>,
    shot: &ShotRecord,
    weapon: &Weapon,
    target: &Character,
) -> Option<String> {
    let claim = shot.claim()?;
    let outcome =
        shot.seen.as_ref().map(|seen| &seen.outcome).or(shot.judged.as_ref().map(|judged| &judged.outcome))?;
    let rays: Vec<_> = outcome.paths.iter().filter_map(|path| path.ray(0.0)).collect();
    let flies = matches!(weapon.delivery, Delivery::Projectile { .. });
    let (origin, direction) = match rays.as_slice() {
        [first, rest @ ..] if flies || (rest.is_empty() && outcome.spread_deg > 0.0) => {
            (first.origin(), first.direction())
        }
        _ => (claim.origin.into(), claim.direction.into()),
    };
    let zoned = |posed: Option<&Posed>| {
        let shapes = posed.into_iter().flat_map(|posed| &posed.shapes).zip(&target.shapes);
        shapes.map(|(shape, declared)| Zoned { zone: declared.zone, shape: *shape }).collect()
    };
    let compensation = shot.judged.as_ref().map(|judged| judged.compensation);
    let line = LogLine {
        written_by: "hitlab",
        labels,
        parties,
        view_ms: claim.view_time.ms(),
        server_ms: shot.judged.as_ref().map(|judged| judged.judged_at.ms()),
        max_rewind_ms: compensation.filter(|used| used.policy != Policy::None).map(|used| used.cap.ms()),
        origin,
        direction,
        pellets: rays.iter().filter(|_| rays.len() > 1 && !flies).map(|ray| ray.direction()).collect(),
        swing: match weapon.delivery {
            Delivery::Melee { reach_m, radius_m } => Some(Swing { radius: radius_m, range: reach_m }),
            _ => None,
        },
        seen: shot.seen_zone(),
        verdict: shot.verdict(),
        cause: shot.cause().map(|cause| cause.name()),
        drawn: zoned(shot.drawn()),
        tested: zoned(shot.tested()),
    };
    serde_json::to_string(&line).ok()
}
