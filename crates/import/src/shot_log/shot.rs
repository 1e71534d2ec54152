//! One object of a log as a shot. Every error is a cause for users.

use glam::DVec3;
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::zone::Zone;
use serde_json::{Map, Value};

use super::fields::{Fields, numbers, required};
use super::{LoggedHitbox, LoggedShot, ShotLog};

const MAX_PARTS: usize = 256;
const MAX_PELLETS: usize = 256;
/// Within this of a shot's base, an `f32` holds a tenth of a millimeter.
const BASE_GRID_M: f64 = 1024.0;
/// Nothing in a shot is further from its origin, or larger.
const FARTHEST_M: f64 = 1e6;

/// Words in engines' names for zones and bones. The first row with one that fits wins.
const ZONE_WORDS: [(Zone, &[&str]); 5] = [
    (Zone::Head, &["head", "skull", "face"]),
    (Zone::Legs, &["leg", "thigh", "calf", "shin", "knee", "foot", "feet", "toe", "ankle"]),
    (Zone::Arms, &["arm", "hand", "elbow", "wrist", "shoulder", "clavicle", "limb"]),
    (Zone::Stomach, &["stomach", "pelvis", "hip", "abdomen", "belly", "groin", "waist"]),
    (Zone::Chest, &["chest", "neck", "torso", "spine", "thorax", "body"]),
];

struct ShotReader<'a> {
    log: &'a mut ShotLog,
    base: DVec3,
}

pub fn read(
    object: &Map<String, Value>,
    line: usize,
    cap_ms: Option<f64>,
    log: &mut ShotLog,
) -> Result<LoggedShot, String> {
    let (fields, space) = (Fields::new(object), log.space);
    let origin = required("origin", fields.numbers("origin"))?;
    let mut reader = ShotReader { log, base: (space.point(origin) / BASE_GRID_M).round() * BASE_GRID_M };
    if let Some(key) = ["drawn", "tested"].into_iter().find(|key| !fields.has(key)) {
        return Err(format!("{key} is missing; write [] for a side that has no pose of the target"));
    }
    Ok(LoggedShot {
        line,
        row: fields.label("row"),
        trial: fields.label("trial"),
        target: fields.label("target"),
        view_ms: fields.number("view_ms")?,
        server_ms: fields.number("server_ms")?,
        max_rewind_ms: fields.size("max_rewind_ms")?.or(cap_ms),
        base: reader.base,
        rays: reader.rays(fields, origin)?,
        radius_m: fields.size("radius")?.map_or(Ok(0.0), |radius| reader.length(radius))?,
        velocity: fields.numbers("velocity")?.map(|velocity| space.point(velocity)),
        seen: reader.stated_zone(fields, "seen"),
        verdict: reader.stated_zone(fields, "verdict"),
        cause: fields.label("cause"),
        drawn: reader.parts(fields, "drawn")?,
        tested: reader.parts(fields, "tested")?,
        live: reader.parts(fields, "live")?,
    })
}

impl ShotReader<'_> {
    fn place(&self, point: [f64; 3]) -> Result<[f32; 3], String> {
        let place = self.log.space.point(point) - self.base;
        if place.length() > FARTHEST_M {
            return Err(format!("{point:?} is more than {} km from the shot's origin", FARTHEST_M / 1000.0));
        }
        Ok(place.as_vec3().into())
    }

    fn length(&self, length: f64) -> Result<f32, String> {
        match length * self.log.space.meters_per_unit {
            meters @ 0.0..=FARTHEST_M => Ok(meters as f32),
            _ => Err(format!("a size is {length}; it must be from 0 to {} km", FARTHEST_M / 1000.0)),
        }
    }

    fn rays(&self, fields: Fields, origin: [f64; 3]) -> Result<Vec<Ray>, String> {
        let (origin, aimed) = (self.place(origin)?, required("direction", fields.numbers("direction"))?);
        let range_m = fields.size("range")?.map_or(FARTHEST_M, |range| range * self.log.space.meters_per_unit);
        let ray = |direction: [f64; 3]| {
            Ray::new(origin, self.log.space.direction(direction).as_vec3().into(), range_m as f32)
                .map_err(|_| "a direction has no length".to_owned())
        };
        match fields.list("pellets", MAX_PELLETS)? {
            [] => Ok(vec![ray(aimed)?]),
            pellets => {
                pellets.iter().map(|pellet| ray(numbers(pellet).ok_or("each pellet must be [x, y, z]")?)).collect()
            }
        }
    }

    fn parts(&mut self, fields: Fields, key: &str) -> Result<Vec<LoggedHitbox>, String> {
        let part = |(index, value): (usize, &Value)| {
            let object = value.as_object().ok_or_else(|| "it must be an object".to_owned());
            object.and_then(|object| self.part(Fields::new(object))).map_err(|cause| format!("{key}[{index}]: {cause}"))
        };
        fields.list(key, MAX_PARTS)?.iter().enumerate().map(part).collect()
    }

    fn part(&mut self, fields: Fields) -> Result<LoggedHitbox, String> {
        let place = |fields: Fields, key| self.place(required(key, fields.numbers(key))?);
        let radius = |fields: Fields| self.length(required("radius", fields.size("radius"))?);
        let shape = match (fields.object("sphere")?, fields.object("capsule")?, fields.object("box")?) {
            (Some(sphere), None, None) => Shape::Sphere { center: place(sphere, "center")?, radius: radius(sphere)? },
            (None, Some(capsule), None) => {
                Shape::Capsule { a: place(capsule, "a")?, b: place(capsule, "b")?, radius: radius(capsule)? }
            }
            (None, None, Some(cuboid)) => self.cuboid(cuboid, place(cuboid, "center")?)?,
            _ => return Err("it must have exactly one of sphere, capsule and box".to_owned()),
        };
        let name = fields.label("zone").ok_or("zone is missing")?;
        Ok(LoggedHitbox { zone: self.zone(&name), shape })
    }

    fn cuboid(&self, fields: Fields, center: [f32; 3]) -> Result<Shape, String> {
        let half: [f64; 3] = required("half", fields.numbers("half"))?;
        half.iter().try_for_each(|length| self.length(*length).map(drop))?;
        let turn = self.log.space.rotation(fields.numbers("rotation")?.unwrap_or([0.0, 0.0, 0.0, 1.0]));
        let turn = match (turn.length() - 1.0).abs() {
            // Left as it is, so that a log of exact numbers is judged bit for bit as its engine did.
            ..1e-5 => turn,
            1e-5..0.05 => turn.normalize(),
            _ => {
                return Err(format!(
                    "rotation has length {:.2}; it must be a unit quaternion [x, y, z, w]",
                    turn.length()
                ));
            }
        };
        let half = self.log.space.point(half).abs().as_vec3().into();
        Ok(Shape::Box { center, half, rotation: turn.as_quat().into() })
    }

    fn stated_zone(&mut self, fields: Fields, key: &str) -> Option<Option<Zone>> {
        let is_a_hit = |name: &String| !["none", "null", "miss", "false"].contains(&name.to_lowercase().as_str());
        fields.has(key).then(|| fields.label(key).filter(is_a_hit).map(|name| self.zone(&name)))
    }

    fn zone(&mut self, name: &str) -> Zone {
        let lower = name.to_lowercase().replace("armor", "").replace("armour", "");
        let known = ZONE_WORDS.iter().find(|(_, words)| words.iter().any(|word| lower.contains(word)));
        known.map(|(zone, _)| *zone).unwrap_or_else(|| {
            self.log.note(format!(
                "The zone `{name}` is none of head, chest, stomach, arms and legs, and counts as chest."
            ));
            Zone::Chest
        })
    }
}
