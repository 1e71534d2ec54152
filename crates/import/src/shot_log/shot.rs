//! One object of a log as a shot, a half or a pose. Every error is a cause for users.

use glam::DVec3;
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::zone::Zone;
use serde_json::{Map, Value};

use super::fields::{Fields, excerpt, numbers, required};
use super::join::{LogEntry, ServerHalf};
use super::log::{LogHeader, LoggedHitbox, LoggedPose, LoggedShot, ShotLog, StatedHit};
use super::space::Space;
use super::zone::{KnownZones, NamedZone};

const MAX_PARTS: usize = 256;
const MAX_PELLETS: usize = 256;
/// Within this of a shot's base, an `f32` holds a tenth of a millimeter.
const BASE_GRID_M: f64 = 1024.0;
/// Nothing in a shot is further from its origin, or larger.
const FARTHEST_M: f64 = 1e6;

struct ShotReader<'a> {
    log: &'a mut ShotLog,
    zones: &'a mut KnownZones,
    space: Space,
    /// Near the first position that is read.
    base: Option<DVec3>,
    /// Some hitbox's name did not say which zone it is, so a stated zone cannot be held against it.
    zones_are_loose: bool,
}

pub fn read(
    object: &Map<String, Value>,
    (file, line): (usize, usize),
    header: LogHeader,
    log: &mut ShotLog,
    zones: &mut KnownZones,
) -> Result<LogEntry, String> {
    let (fields, space) = (Fields::new(object), header.space);
    let mut reader = ShotReader { log, zones, space, base: None, zones_are_loose: false };
    if is_pose(fields) {
        return reader.pose(fields, (file, line)).map(LogEntry::Pose);
    }
    let id = fields.text("id");
    // Unity writes every field of a class, so a half may hold the other side's as empty lists and zeros.
    let is_filled = |key| fields.list(key, MAX_PARTS).map(|parts| !parts.is_empty());
    if let Some(id) = id.clone().filter(|_| fields.has("tested"))
        && !is_filled("drawn")?
        && !(fields.has("drawn") && is_aimed(fields))
    {
        return Ok(LogEntry::Server { id, half: reader.server_half(fields, header)? });
    }
    let origin = reader.place(required("origin", fields.numbers("origin"))?)?;
    if let Some(key) = ["drawn"].into_iter().chain(id.is_none().then_some("tested")).find(|key| !fields.has(key)) {
        return Err(format!("{key} is missing; write [] for a side that has no pose of the target"));
    }
    let shot = LoggedShot {
        file,
        line,
        row: None,
        trial: None,
        shooter: None,
        target: None,
        view_ms: fields.number("view_ms")?,
        server_ms: None,
        max_rewind_ms: None,
        base: reader.base.expect("the origin was placed"),
        rays: reader.rays(fields, origin)?,
        radius_m: fields.size("radius")?.map_or(Ok(0.0), |radius| reader.length(radius))?,
        velocity: fields.numbers("velocity")?.map(|velocity| space.point(velocity)),
        drawn: reader.parts(fields, "drawn")?,
        seen: reader.stated_hit(fields, "seen"),
        verdict: None,
        cause: None,
        finding: fields.get("finding").cloned().map(Box::new),
        tested: Vec::new(),
        live: Vec::new(),
    };
    let shot = reader.server_half(fields, header)?.complete(shot);
    Ok(match id.filter(|_| shot.tested.is_empty()) {
        Some(id) => LogEntry::Client { id, shot, stands_alone: fields.has("tested") },
        None => LogEntry::Whole(shot),
    })
}

fn is_pose(fields: Fields) -> bool {
    fields.has("pose") && !["drawn", "tested"].iter().any(|key| fields.has(key))
}

fn is_aimed(fields: Fields) -> bool {
    let pellet = fields.get("pellets").and_then(|pellets| pellets.get(0));
    pellet.or(fields.get("direction")).and_then(numbers).is_some_and(|direction| direction != [0.0; 3])
}

impl ShotReader<'_> {
    fn server_half(&mut self, fields: Fields, header: LogHeader) -> Result<ServerHalf, String> {
        let (tested, live) = (self.parts(fields, "tested")?, self.parts(fields, "live")?);
        let own_cap_ms = fields.size("max_rewind_ms")?;
        Ok(ServerHalf {
            row: fields.label("row"),
            trial: fields.text("trial"),
            shooter: fields.text("shooter"),
            target: fields.text("target"),
            // A serializer writes 0 for a number that was never set.
            server_ms: fields.number("server_ms")?.filter(|&ms| ms != 0.0),
            max_rewind_ms: own_cap_ms.filter(|&ms| ms > 0.0).or(header.max_rewind_ms).or(own_cap_ms),
            base: self.base.unwrap_or(DVec3::ZERO),
            verdict: self.stated_hit(fields, "verdict"),
            cause: fields.label("cause"),
            tested,
            live,
        })
    }

    fn pose(&mut self, fields: Fields, (file, line): (usize, usize)) -> Result<LoggedPose, String> {
        let hitboxes = self.parts(fields, "pose")?;
        let eye = fields.numbers("eye")?.map(|eye| self.place(eye)).transpose()?;
        Ok(LoggedPose {
            file,
            line,
            trial: fields.text("trial"),
            body: fields.text("body").ok_or("body is missing; a pose names its body as a shot names its target")?,
            seen_by: fields.text("seen_by"),
            time_ms: required("time_ms", fields.number("time_ms"))?,
            base: self.base.unwrap_or(DVec3::ZERO),
            eye: eye.map(Into::into),
            look: fields.numbers("look")?.and_then(|look| self.space.direction(look).as_vec3().try_normalize()),
            hitboxes,
        })
    }

    fn place(&mut self, point: [f64; 3]) -> Result<[f32; 3], String> {
        let place = self.space.point(point);
        let place = place - *self.base.get_or_insert((place / BASE_GRID_M).round() * BASE_GRID_M);
        if place.length() > FARTHEST_M {
            return Err(format!("{point:?} is more than {} km from the shot's origin", FARTHEST_M / 1000.0));
        }
        Ok(place.as_vec3().into())
    }

    fn length(&self, length: f64) -> Result<f32, String> {
        match length * self.space.meters_per_unit {
            meters @ 0.0..=FARTHEST_M => Ok(meters as f32),
            _ => Err(format!("a size is {length}; it must be from 0 to {} km", FARTHEST_M / 1000.0)),
        }
    }

    fn rays(&self, fields: Fields, origin: [f32; 3]) -> Result<Vec<Ray>, String> {
        let range = fields.size("range")?.filter(|&range| range > 0.0);
        let range_m = range.map_or(FARTHEST_M, |range| range * self.space.meters_per_unit);
        let ray = |direction: [f64; 3]| {
            Ray::new(origin, self.space.direction(direction).as_vec3().into(), range_m as f32)
                .map_err(|_| "a direction has no length".to_owned())
        };
        match fields.list("pellets", MAX_PELLETS)? {
            [] => Ok(vec![ray(required("direction", fields.numbers("direction"))?)?]),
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
        let mut shapes = [fields.object("sphere")?, fields.object("capsule")?, fields.object("box")?];
        if shapes.iter().flatten().count() > 1 {
            // Unity writes the shapes that a hitbox does not use as zeros.
            shapes = shapes.map(|shape| shape.filter(|shape| has_size(*shape)));
        }
        let shape = match shapes {
            [Some(sphere), None, None] => {
                Shape::Sphere { center: self.at(sphere, "center")?, radius: self.radius(sphere)? }
            }
            [None, Some(capsule), None] => {
                Shape::Capsule { a: self.at(capsule, "a")?, b: self.at(capsule, "b")?, radius: self.radius(capsule)? }
            }
            [None, None, Some(cuboid)] => self.cuboid(cuboid)?,
            _ => return Err("it must have exactly one of sphere, capsule and box".to_owned()),
        };
        let name = fields.text("zone").ok_or("zone is missing")?;
        let named = self.zones.named(&name);
        self.zones_are_loose |= !matches!(named, Some(NamedZone::Exact(_)));
        let zone = match named {
            Some(NamedZone::Exact(zone) | NamedZone::Loose(zone)) => zone,
            None => {
                let name = excerpt(&name);
                self.log.note(format!(
                    "The zone `{name}` is none of head, chest, stomach, arms and legs, and counts as chest."
                ));
                Zone::Chest
            }
        };
        Ok(LoggedHitbox { zone, shape })
    }

    fn at(&mut self, shape: Fields, key: &str) -> Result<[f32; 3], String> {
        self.place(required(key, shape.numbers(key))?)
    }

    fn radius(&self, shape: Fields) -> Result<f32, String> {
        self.length(required("radius", shape.size("radius"))?)
    }

    fn cuboid(&mut self, fields: Fields) -> Result<Shape, String> {
        let center = self.at(fields, "center")?;
        let half: [f64; 3] = required("half", fields.numbers("half"))?;
        half.iter().try_for_each(|length| self.length(*length).map(drop))?;
        let turn = self
            .space
            .rotation(fields.numbers("rotation")?.filter(|turn| *turn != [0.0; 4]).unwrap_or([0.0, 0.0, 0.0, 1.0]));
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
        let half = self.space.point(half).abs().as_vec3().into();
        Ok(Shape::Box { center, half, rotation: turn.as_quat().into() })
    }

    fn stated_hit(&mut self, fields: Fields, key: &str) -> Option<StatedHit> {
        let Some(name) = fields.text(key) else { return fields.has(key).then_some(StatedHit::Miss) };
        if ["none", "null", "miss", "missed", "false"].contains(&name.to_lowercase().as_str()) {
            Some(StatedHit::Miss)
        } else if name.parse::<f64>().is_ok() {
            self.log.note(format!("`{key}` is a number, which names no zone, and is not read."));
            None
        } else if let Some(NamedZone::Exact(zone)) = self.zones.named(&name).filter(|_| !self.zones_are_loose) {
            Some(StatedHit::In(zone))
        } else {
            Some(StatedHit::Somewhere)
        }
    }
}

fn has_size(shape: Fields) -> bool {
    let is_unset = matches!(shape.number("radius"), Ok(None | Some(0.0)));
    !(is_unset && matches!(shape.numbers("half"), Ok(None | Some([0.0, 0.0, 0.0]))))
}
