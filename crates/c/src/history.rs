//! Lag compensation: the last ticks of every body's hitboxes, and queries at any moment within a scenario's rewind cap.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_rewind::{Body, BodyId, Capacity, History, Hit, Moment, OutOfHistory, Part, Rewound};
use hitlab_sim::assets::netcode::PastCap;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::shot::WIDEST_PAIR;

use crate::arguments::{answer, at_most, given, hand_over, invalid, items, room, within};
use crate::files;
use crate::guard::{HitlabStatus, guard};
use crate::hitbox::{HitlabHit, HitlabHitbox};
use crate::plain::HitlabVec3;

/// The id of no body, for a query that skips none.
pub const HITLAB_NO_BODY: u64 = 0xFFFF_FFFF_FFFF_FFFFu64;
/// Over all ticks. They take about 70 bytes each.
const MOST_HITBOXES: usize = 1 << 23;

/// What a scenario says of lag compensation. A game may also fill it in itself.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabNetcode {
    pub tick_hz: f32,
    /// How far before the newest tick a query may look.
    pub max_rewind_ms: f32,
    /// A query past the cap is made at the cap, or with this at the newest tick.
    pub no_rewind_past_cap: bool,
    /// For the game's own use: how often to send snapshots, and how far behind them to draw others.
    pub snapshot_hz: f32,
    pub interpolation_ms: f32,
}

/// The last ticks of every body. All its memory is taken when it is made.
pub struct HitlabHistory {
    ticks: History,
    netcode: HitlabNetcode,
    most_bodies: usize,
    most_hitboxes: usize,
    parts: Vec<Part>,
    hits: Vec<Hit>,
}

/// A player, a door or anything else that moves, at one tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HitlabBody {
    /// Give each life its own, and a shot at the old life cannot hurt the new one.
    pub id: u64,
    pub hitboxes: *const HitlabHitbox,
    pub hitbox_count: usize,
    /// One bit for each layer that it is on. 0 counts as 1.
    pub layers: u32,
    /// It jumped here since the last tick, so no pose lies between the two.
    pub teleported: bool,
}

/// A blend of two ticks, as a client draws between two snapshots. `alpha` is 0 at `from` and 1 at `to`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabMoment {
    pub from: u32,
    pub to: u32,
    pub alpha: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabRay {
    pub origin: HitlabVec3,
    pub direction: HitlabVec3,
    /// How far it reaches, such as to the level's nearest wall. It may be infinite.
    pub length_m: f32,
    /// Sweeps a ball, as melee does. 0 for a thin ray.
    pub radius_m: f32,
    /// Tests only bodies on one of these layers. 0 tests all.
    pub layers: u32,
}

impl HitlabNetcode {
    fn of(Scenario { netcode, .. }: Scenario) -> Self {
        Self {
            tick_hz: netcode.tick_hz,
            max_rewind_ms: netcode.max_rewind_ms,
            no_rewind_past_cap: netcode.past_cap == PastCap::NoRewind,
            snapshot_hz: netcode.snapshot_rate(),
            interpolation_ms: netcode.interpolation().ms() as f32,
        }
    }

    fn ticks_in(self, ms: f64) -> f64 {
        ms * f64::from(self.tick_hz) / 1000.0
    }
}

/// Reads the bytes of a scenario's .ron file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_netcode_load(
    bytes: *const c_void,
    length: usize,
    out: Option<&mut MaybeUninit<HitlabNetcode>>,
) -> HitlabStatus {
    answer(out, || unsafe { files::load(bytes, length) }.map(HitlabNetcode::of))
}

/// One of the scenarios that ship with Hitlab, such as "tactical-128".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_netcode_built_in(
    name: *const c_char,
    out: Option<&mut MaybeUninit<HitlabNetcode>>,
) -> HitlabStatus {
    answer(out, || unsafe { files::built_in(name) }.map(HitlabNetcode::of))
}

/// An empty history with room for this many bodies, of up to this many hitboxes each.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_history_new(
    netcode: Option<&HitlabNetcode>,
    most_bodies: usize,
    most_hitboxes: usize,
    out: Option<&mut MaybeUninit<*mut HitlabHistory>>,
) -> HitlabStatus {
    hand_over(out, || {
        let netcode = *given(netcode, "netcode")?;
        let tick = Duration::from_secs(1).div_f32(within(netcode.tick_hz, 1.0..=1000.0, "tick_hz")?);
        let cap = Duration::from_secs_f32(within(netcode.max_rewind_ms, 0.0..=10000.0, "max_rewind_ms")? / 1000.0);
        let capacity = Capacity::covering(cap, tick, netcode.ticks_in(WIDEST_PAIR.ms()) as u32 + 1);
        let a_tick =
            within(most_bodies, 1..=1 << 16, "most_bodies")? * within(most_hitboxes, 1..=256, "most_hitboxes")?;
        at_most(a_tick.saturating_mul(capacity.get() as usize), MOST_HITBOXES, "hitboxes over all ticks")?;

        // A history keeps the buffers of the ticks that it forgets, so these ticks leave it room for any others.
        let mut ticks = History::of_poses(capacity);
        let boxes = vec![Part::new(0, Shape::cuboid([0.0; 3], [1.0; 3]), 0); most_hitboxes];
        for tick in 0..=capacity.get() {
            let bodies = (0..most_bodies as u64).map(|id| Body::new(BodyId(id), &boxes));
            ticks.record_poses(tick, bodies).expect("these bodies are valid");
        }
        ticks.forget_from(0);
        let (parts, hits) = (Vec::with_capacity(a_tick), Vec::with_capacity(a_tick));
        Ok(HitlabHistory { ticks, netcode, most_bodies, most_hitboxes, parts, hits })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_history_free(history: Option<Box<HitlabHistory>>) {
    drop(history);
}

/// Records every body that there is at `tick`, which must be after the last. A body that is left out is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_history_record(
    history: Option<&mut HitlabHistory>,
    tick: u32,
    bodies: *const HitlabBody,
    body_count: usize,
) -> HitlabStatus {
    guard(|| {
        let history = given(history, "history")?;
        at_most(body_count, history.most_bodies, "bodies")?;
        let bodies = unsafe { items(bodies, body_count, "bodies") }?;
        history.parts.clear();
        for body in bodies {
            at_most(body.hitbox_count, history.most_hitboxes, "hitboxes in one body")?;
            for hitbox in unsafe { items(body.hitboxes, body.hitbox_count, "hitboxes") }? {
                history.parts.push(hitbox.part()?);
            }
        }
        let mut rest = history.parts.as_slice();
        let posed = bodies.iter().map(|body| {
            let parts = rest.split_off(..body.hitbox_count).expect("each body's hitboxes were listed");
            Body::new(BodyId(body.id), parts).on_layers(body.layers.max(1)).teleported(body.teleported)
        });
        history.ticks.record_poses(tick, posed).map_err(invalid)
    })
}

/// Forgets `tick` and all after it. 0 forgets all, as for a new match.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_history_forget_from(history: Option<&mut HitlabHistory>, tick: u32) -> HitlabStatus {
    guard(|| given(history, "history").map(|history| history.ticks.forget_from(tick)))
}

/// The moment of a shot's timestamp, on a clock where tick n is at n / tick_hz.
/// A time after the newest tick gives that tick.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_history_moment(
    history: Option<&HitlabHistory>,
    view_ms: f64,
    out: Option<&mut MaybeUninit<HitlabMoment>>,
) -> HitlabStatus {
    answer(out, || {
        let history = given(history, "history")?;
        let ticks = history.netcode.ticks_in(within(view_ms, -1e15..=1e15, "view_ms")?);
        Ok(moment_at(ticks.clamp(0.0, newest(&history.ticks)?.into())))
    })
}

fn moment_at(ticks: f64) -> HitlabMoment {
    HitlabMoment { from: ticks.floor() as u32, to: ticks.ceil() as u32, alpha: ticks.fract() as f32 }
}

fn newest(ticks: &History) -> Result<u32, HitlabStatus> {
    ticks.newest().ok_or_else(|| HitlabStatus::OutOfHistory.because(OutOfHistory::Empty))
}

/// A moment comes from a client, so every query holds it to the cap.
fn rewind(ticks: &History, netcode: HitlabNetcode, mut moment: HitlabMoment) -> Result<Rewound<'_>, HitlabStatus> {
    let (newest, from) = (f64::from(newest(ticks)?), f64::from(moment.from));
    let limit = newest - netcode.ticks_in(netcode.max_rewind_ms.into());
    if from + (f64::from(moment.to) - from) * f64::from(moment.alpha) < limit {
        moment = moment_at(if netcode.no_rewind_past_cap { newest } else { limit });
    }
    let moment = Moment::new(moment.from, moment.to, moment.alpha);
    ticks.at(moment).map_err(|cause| HitlabStatus::OutOfHistory.because(cause))
}

impl HitlabRay {
    fn checked<'a>(&self, rewound: Rewound<'a>, shooter: u64) -> Result<(Rewound<'a>, Ray), HitlabStatus> {
        let ray = Ray::new(self.origin.array(), self.direction.array(), self.length_m).map_err(invalid)?;
        Ok((rewound.layers(if self.layers == 0 { u32::MAX } else { self.layers }).ignoring(BodyId(shooter)), ray))
    }
}

/// Fills `room` with the first of `found`, and returns how many that is.
fn fill<T, C>(room: &mut [MaybeUninit<C>], found: &[T], convert: fn(&T) -> C) -> usize {
    for (place, item) in room.iter_mut().zip(found) {
        place.write(convert(item));
    }
    room.len().min(found.len())
}

/// The first hitbox that a ray touches at `moment`. `shooter` is a body to skip, or HITLAB_NO_BODY.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_history_cast(
    history: Option<&HitlabHistory>,
    moment: HitlabMoment,
    ray: Option<&HitlabRay>,
    shooter: u64,
    out: Option<&mut MaybeUninit<HitlabHit>>,
) -> HitlabStatus {
    answer(out, || {
        let (history, cast) = (given(history, "history")?, given(ray, "ray")?);
        let (bodies, ray) = cast.checked(rewind(&history.ticks, history.netcode, moment)?, shooter)?;
        let hit = match cast.radius_m {
            0.0 => bodies.cast_ray(&ray),
            radius => bodies.cast_sphere(&ray, radius).map_err(invalid)?,
        };
        Ok(hit.as_ref().map_or(HitlabHit::default(), HitlabHit::of))
    })
}

/// The first hitbox of each body that a ray touches, nearest first and up to `capacity`. `out` is their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_history_cast_all(
    history: Option<&mut HitlabHistory>,
    moment: HitlabMoment,
    ray: Option<&HitlabRay>,
    shooter: u64,
    hits: *mut HitlabHit,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> HitlabStatus {
    answer(out, || {
        let (history, cast) = (given(history, "history")?, given(ray, "ray")?);
        let (bodies, ray) =
            cast.checked(rewind(&history.ticks, history.netcode, moment)?.one_hit_per_body(), shooter)?;
        match cast.radius_m {
            0.0 => bodies.cast_ray_all(&ray, &mut history.hits),
            radius => bodies.cast_sphere_all(&ray, radius, &mut history.hits).map_err(invalid)?,
        }
        Ok(fill(unsafe { room(hits, capacity, "hits") }?, &history.hits, HitlabHit::of))
    })
}

/// The nearest hitbox of each body within a blast, nearest first and up to `capacity`. `out` is their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_history_overlap(
    history: Option<&mut HitlabHistory>,
    moment: HitlabMoment,
    center: HitlabVec3,
    radius_m: f32,
    hits: *mut HitlabHit,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> HitlabStatus {
    answer(out, || {
        let history = given(history, "history")?;
        let bodies = rewind(&history.ticks, history.netcode, moment)?.one_hit_per_body();
        bodies.overlap_sphere(center.array(), radius_m, &mut history.hits).map_err(invalid)?;
        Ok(fill(unsafe { room(hits, capacity, "hits") }?, &history.hits, HitlabHit::of))
    })
}

/// A body's hitboxes exactly as a query at `moment` tests them, for a shot log. `out` is their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_history_pose(
    history: Option<&mut HitlabHistory>,
    moment: HitlabMoment,
    body: u64,
    hitboxes: *mut HitlabHitbox,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> HitlabStatus {
    answer(out, || {
        let history = given(history, "history")?;
        if !rewind(&history.ticks, history.netcode, moment)?.pose(BodyId(body), &mut history.parts) {
            return Err(HitlabStatus::NotFound.because(format_args!("there was no body {body} at that moment")));
        }
        at_most(history.parts.len(), capacity, "hitboxes")?;
        Ok(fill(unsafe { room(hitboxes, capacity, "hitboxes") }?, &history.parts, HitlabHitbox::of))
    })
}
