//! One shot as a line of the shot log.

use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::netcode::Policy;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Delivery;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::ShotRecord;
use serde::Serialize;

/// How each line begins. It tells our logs from an engine's, which must never be replaced unasked.
pub const SHOT_LINE_START: &str = r#"{"written_by":"hitlab","#;

#[derive(Serialize)]
struct LogLine {
    written_by: &'static str,
    row: usize,
    trial: u64,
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
    let claim = shot.claim()?;
    let outcome =
        shot.seen.as_ref().map(|seen| &seen.outcome).or(shot.judged.as_ref().map(|judged| &judged.outcome))?;
    let rays: Vec<_> = outcome.paths.iter().filter_map(|path| path.ray(0.0)).collect();
    let flies = matches!(setup.weapon.delivery, Delivery::Projectile { .. });
    let (origin, direction) = match rays.as_slice() {
        [first, rest @ ..] if flies || (rest.is_empty() && outcome.spread_deg > 0.0) => {
            (first.origin(), first.direction())
        }
        _ => (claim.origin.into(), claim.direction.into()),
    };
    let zoned = |posed: Option<&Posed>| {
        let shapes = posed.into_iter().flat_map(|posed| &posed.shapes).zip(&setup.character.shapes);
        shapes.map(|(shape, declared)| Zoned { zone: declared.zone, shape: *shape }).collect()
    };
    let compensation = shot.judged.as_ref().map(|judged| judged.compensation);
    let line = LogLine {
        written_by: "hitlab",
        row,
        trial,
        view_ms: claim.view_time.ms(),
        server_ms: shot.judged.as_ref().map(|judged| judged.judged_at.ms()),
        max_rewind_ms: compensation.filter(|used| used.policy != Policy::None).map(|used| used.cap.ms()),
        origin,
        direction,
        pellets: rays.iter().filter(|_| rays.len() > 1 && !flies).map(|ray| ray.direction()).collect(),
        swing: match setup.weapon.delivery {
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
