//! One shot as a line of the shot log.

use serde::Serialize;

use crate::assets::character::Character;
use crate::assets::zone::Zone;
use crate::game::view::Posed;
use crate::geometry::Shape;
use crate::judge::record::ShotRecord;

#[derive(Serialize)]
struct Line {
    row: usize,
    trial: u64,
    view_ms: f64,
    server_ms: Option<f64>,
    origin: [f32; 3],
    direction: [f32; 3],
    seen: Option<Zone>,
    verdict: Option<Zone>,
    cause: Option<&'static str>,
    drawn: Vec<Zoned>,
    tested: Vec<Zoned>,
}

#[derive(Serialize)]
struct Zoned {
    zone: Zone,
    #[serde(flatten)]
    shape: Shape,
}

/// `None` for a record that holds neither half of its shot.
pub fn shot_line(row: usize, trial: u64, shot: &ShotRecord, character: &Character) -> Option<String> {
    let claim = shot.claim()?;
    let zoned = |posed: Option<&Posed>| {
        let shapes = posed.into_iter().flat_map(|posed| &posed.shapes).zip(&character.shapes);
        shapes.map(|(shape, declared)| Zoned { zone: declared.zone, shape: *shape }).collect()
    };
    let line = Line {
        row,
        trial,
        view_ms: claim.view_time.ms(),
        server_ms: shot.judged.as_ref().map(|judged| judged.judged_at.ms()),
        origin: claim.origin.into(),
        direction: claim.direction.into(),
        seen: shot.seen_zone(),
        verdict: shot.verdict(),
        cause: shot.cause().map(|cause| cause.name()),
        drawn: zoned(shot.drawn()),
        tested: zoned(shot.tested()),
    };
    serde_json::to_string(&line).ok()
}
