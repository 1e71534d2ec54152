//! One peek with no network: the real movement step and hitboxes, and the moment at which each player first shows.

use std::ops::Range;

use glam::Vec3;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::walk_toward;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::skeleton;
use hitlab_sim::game::{movement, sight};
use hitlab_sim::time::{Instant, Span, ms};

use super::corners::SightEdge;
use super::takes::{PlayedTake, Takes, plain_corner};
use crate::netcode::spot::Dash;

/// How often sight is tried in a rough rehearsal and in an exact one, and how finely a first sight is then timed.
const ROUGH: Span = ms(90);
const FINE: Span = ms(5);
const RESOLUTION: Span = ms(1);
/// Someone who shows sooner was never safely hidden.
const SOONEST: Span = ms(60);
/// A glimpse through a crack that is shorter than this may fall between two frames, and has no one figure.
const GLIMPSE: Span = ms(20);
/// A played peek starts within this of when it is rehearsed to.
const SLIP: Span = ms(12);
/// How much longer than at full speed a run may take.
const DAWDLE: Span = ms(400);

pub struct Rehearsal {
    pub rules: Rules,
    /// What the netcode and the displays add to every advantage.
    pub delay: Span,
    /// Not empty.
    takes: Vec<PlayedTake>,
}

#[derive(Clone, Copy)]
pub struct Rehearsed {
    pub holder: Vec3,
    pub dash: Dash,
    pub corner: Vec3,
    pub advantage_ms: f32,
    /// The peeker's feet when it first shows.
    pub seen_at: Vec3,
    /// `None` until it has been rehearsed exactly.
    pub take: Option<usize>,
}

/// The holder, and the peeker at each tick of its run.
struct PeekTrack<'a> {
    rehearsal: &'a Rehearsal,
    holder: BodyState,
    peeker: Vec<BodyState>,
}

impl Rehearsal {
    /// `played` are takes at the plain corner. The delay is whatever they show beyond a rehearsal of that same corner, so
    /// it holds every stage between the two screens. `None` if there is no such take.
    pub fn new(setup: &Setup, played: Vec<PlayedTake>) -> Option<Self> {
        let (rules, spot) = (Takes::at_the_plain_corner(setup).rules(), plain_corner());
        let plain = Self { rules, delay: mean(played.iter().map(|take| take.advantage))?, takes: played };
        let track = plain.track(spot.holder.into(), Dash::of_peeker(&spot))?;
        let beyond = |&PlayedTake { start, advantage, .. }: &PlayedTake| {
            let peeked = track.first(FINE, |after| track.peeker_sees(start, after))?;
            Some(advantage - (track.first(FINE, |after| track.holder_sees(start, after))? - peeked))
        };
        let delay = mean(plain.takes.iter().filter_map(beyond))?;
        Some(Self { rules: Takes::new(setup).rules(), delay, ..plain })
    }

    pub fn roughly(&self, edge: &SightEdge, dash: Dash) -> Option<Rehearsed> {
        let (track, start) = (self.track(edge.holder_feet, dash)?, self.takes[0].start);
        let peeked = track.first(ROUGH, |after| track.peeker_sees(start, after))?;
        let held = track.first(ROUGH, |after| track.holder_sees(start, after))?;
        let (advantage_ms, seen_at) = (self.advantage_ms(peeked, held), track.peeker_at(held).motion.position);
        let peek = Rehearsed { holder: edge.holder_feet, dash, corner: edge.corner, advantage_ms, seen_at, take: None };
        track.keeps_sight(start, peeked..held, ROUGH).then_some(peek)
    }

    /// Arms and legs swing, so it is rehearsed in every take. The figure is that of the most typical one that a start a
    /// little sooner or later would not change.
    pub fn exactly(&self, rough: &Rehearsed) -> Option<Rehearsed> {
        let track = self.track(rough.holder, rough.dash)?;
        let held = |start: Instant| track.first_for_good(|after| track.holder_sees(start, after));
        let mut by_likeness: Vec<(PlayedTake, Span)> =
            self.takes.iter().filter_map(|take| Some((*take, held(take.start)?))).collect();
        let mean = mean(by_likeness.iter().map(|(_, held)| *held))?;
        let apart = |a: Span, b: Span| a.max(b) - a.min(b);
        by_likeness.sort_by_key(|(_, held)| apart(*held, mean));
        by_likeness.into_iter().take(3).find_map(|(PlayedTake { take, start, .. }, seen)| {
            let peeked = |start: Instant| track.first_for_good(|after| track.peeker_sees(start, after));
            let sees = peeked(start).filter(|sees| track.keeps_sight(start, *sees..seen, GLIMPSE))?;
            let is_like = |other: Option<Span>, own: Span| other.is_some_and(|other| apart(other, own) < SLIP);
            let is_steady = |start: Instant| is_like(held(start), seen) && is_like(peeked(start), sees);
            let (advantage_ms, seen_at) = (self.advantage_ms(sees, seen), track.peeker_at(seen).motion.position);
            [start - SLIP, start + SLIP].into_iter().all(is_steady).then_some(Rehearsed {
                advantage_ms,
                seen_at,
                take: Some(take),
                ..*rough
            })
        })
    }

    fn advantage_ms(&self, peeked: Span, held: Span) -> f32 {
        (held - peeked + self.delay).ms() as f32
    }

    /// `None` if something holds the runner up.
    fn track(&self, holder: Vec3, dash: Dash) -> Option<PeekTrack<'_>> {
        let (rules, tick) = (&self.rules, self.rules.netcode.tick());
        let standing = |player: PlayerId, position: Vec3, look: Angles| {
            let motion = BodyMotion { position, look, grounded: true, ..BodyMotion::default() }.quantized();
            let mut body = BodyState { key: BodyKey { player, life: 0 }, motion, slot: 0, alive: true };
            let rest = MoveCommand::at_rest(&body);
            movement::step(&mut body, rest, rules, self.takes[0].start);
            body
        };
        let holder = standing(VICTIM, holder, Angles::new(Angles::of(dash.to - holder).yaw, 0.0));
        let aim = |peeker: &BodyState| Angles::of(rules.eye_of(&holder) - rules.eye_of(peeker));
        let mut body = standing(SHOOTER, dash.from, Angles::ZERO);
        body.motion.look = aim(&body);
        let longest = Span::from_secs(dash.length_m() / rules.character(SHOOTER).movement.run_mps) + DAWDLE;
        let mut peeker = vec![body];
        while dash.along(body.motion.position) < dash.along(dash.to) {
            let (after, look) = (tick * peeker.len() as i64, aim(&body));
            let input = Input { walk: walk_toward(dash.heading(), look.yaw), ..Input::default() };
            movement::step(&mut body, MoveCommand::new(&input, look, 0), rules, self.takes[0].start + after);
            peeker.push((after < longest).then_some(body)?);
        }
        Some(PeekTrack { rehearsal: self, holder, peeker })
    }
}

impl PeekTrack<'_> {
    fn peeker_at(&self, after: Span) -> BodyState {
        let ticks = after.ratio(self.rehearsal.rules.netcode.tick());
        let [from, to] = [0, 1].map(|next| self.peeker[(ticks as usize + next).min(self.peeker.len() - 1)]);
        BodyState { motion: from.motion.blend(&to.motion, ticks.fract() as f32), ..from }
    }

    /// Whether `viewer` sees any part of `body`, in a frame that draws others at `time`.
    fn sees(&self, viewer: &BodyState, body: BodyState, time: Instant) -> bool {
        let rules = &self.rehearsal.rules;
        let doors: Vec<_> = rules.world.doors(time).map(|door| door.shape()).collect();
        let shapes: Vec<_> = skeleton::pose(rules.character(body.key.player), &body.motion, time).collect();
        sight::reaches(&rules.world, &doors, rules.eye_of(viewer), &shapes)
    }

    fn peeker_sees(&self, start: Instant, after: Span) -> bool {
        self.sees(&self.peeker_at(after), self.holder, start + after - self.rehearsal.delay)
    }

    fn holder_sees(&self, start: Instant, after: Span) -> bool {
        self.sees(&self.holder, self.peeker_at(after), start + after)
    }

    /// A holder who shows through a gap, and is hidden again before the corner, has not been peeked from there.
    fn keeps_sight(&self, start: Instant, during: Range<Span>, stride: Span) -> bool {
        let mut moments = (1..).map(|count| during.start + stride * count).take_while(|after| *after < during.end);
        moments.all(|after| self.peeker_sees(start, after))
    }

    /// How long into the run `shows` first holds, as far as trying it every `stride` can tell.
    fn first(&self, stride: Span, shows: impl Fn(Span) -> bool) -> Option<Span> {
        let end = self.rehearsal.rules.netcode.tick() * self.peeker.len() as i64;
        let mut shown =
            (0..).map(|count| stride * count).take_while(|after| *after < end + stride).find(|after| shows(*after))?;
        let mut hidden = (shown - stride).max(Span::ZERO);
        while shown - hidden > RESOLUTION {
            let middle = (shown + hidden) / 2;
            *(if shows(middle) { &mut shown } else { &mut hidden }) = middle;
        }
        (shown >= SOONEST).then_some(shown)
    }

    fn first_for_good(&self, shows: impl Fn(Span) -> bool) -> Option<Span> {
        let stays = |first: &Span| {
            (1..).map(|count| FINE * count).take_while(|later| *later <= GLIMPSE).all(|later| shows(*first + later))
        };
        self.first(FINE, &shows).filter(stays)
    }
}

fn mean(spans: impl Iterator<Item = Span>) -> Option<Span> {
    let (sum, count) = spans.fold((Span::ZERO, 0), |(sum, count), span| (sum + span, count + 1));
    (count > 0).then(|| sum / count)
}
