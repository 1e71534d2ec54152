//! Where each mode wants a bot to be. Teammates do not talk: they divide the work by their order on the board.

use glam::{Quat, Vec3};

use super::senses::Senses;
use crate::assets::matches::Mode;
use crate::bots::navigation::{Navigator, landmarks};
use crate::game::matches::{Bomb, Flag, MatchView, Phase, Team};
use crate::game::random::Random;
use crate::game::view::View;
use crate::time::{Instant, Span, ms};

/// It gives up on a place that it has not reached by then, and tires of a post.
const RESTLESS: Span = ms(15_000);
const NEAR_M: f32 = 2.0;
/// How far from what it guards it takes a post.
const POST_M: f32 = 8.0;
/// One in this many stays with the flag.
const FLAG_GUARD_EVERY: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct BotOrder {
    pub goal: Vec3,
    /// It keeps going under fire, and stops for nothing that lies about.
    pub urgent: bool,
    /// It plants or defuses wherever it can.
    pub works: bool,
}

/// For one life.
#[derive(Clone, Debug, Default)]
pub struct Tactics {
    /// Where it is roaming to, and until when.
    roam: Option<(Vec3, Instant)>,
    /// What it guards, from where, and until when.
    post: Option<(Vec3, Vec3, Instant)>,
    /// The place that it passes on its way to an objective, so that a team takes more than one lane.
    flank: Option<(Vec3, Instant)>,
}

/// What an order is decided from.
pub struct Situation<'a> {
    pub view: &'a View,
    pub feet: Vec3,
    pub senses: &'a Senses,
    pub navigator: &'a mut Navigator,
    pub random: &'a mut Random,
}

/// A bot's place in its team.
#[derive(Clone, Copy)]
struct TeamRole<'a> {
    seen: &'a MatchView,
    team: Team,
    rank: usize,
}

impl BotOrder {
    fn go(goal: Vec3) -> Self {
        Self { goal, ..Self::default() }
    }

    fn rush(goal: Vec3) -> Self {
        Self { goal, urgent: true, works: false }
    }
}

impl Situation<'_> {
    /// A place to stand within about `radius_m` of `center`, high or low.
    fn place_around(&mut self, center: Vec3, radius_m: f32) -> Vec3 {
        let [x, z] = [(); 2].map(|()| self.random.between(-radius_m, radius_m));
        self.navigator.footing(&self.view.rules, center + Vec3::new(x, self.random.between(0.0, 1.6), z))
    }
}

impl<'a> TeamRole<'a> {
    fn of(view: &'a View) -> Option<Self> {
        let seen = view.match_view.as_ref().filter(|seen| seen.board.flow.phase == Phase::Live)?;
        let own = seen.standing()?;
        let rank = seen.board.players().filter(|other| other.team == own.team && other.player < own.player).count();
        Some(Self { seen, team: own.team?, rank })
    }

    /// Whether someone else of `team` is planting or defusing.
    fn is_at_work(&self, team: Team) -> bool {
        let mut others = self.seen.board.players().filter(|other| Some(other.player) != self.seen.viewer);
        others.any(|other| other.team == Some(team) && other.working.is_some())
            && self.seen.standing().is_some_and(|own| own.working.is_none())
    }
}

impl Tactics {
    pub fn order(&mut self, now: &mut Situation) -> BotOrder {
        let view = now.view;
        let objective = view.rules.match_rules.as_ref().zip(TeamRole::of(view)).and_then(|(match_view, role)| {
            match match_view.mode {
                Mode::SearchAndDestroy => match role.seen.board.flow.bomb {
                    Some(bomb) => Some(self.after_plant(now, role, bomb, match_view.bomb.defuse_s)),
                    None => self.before_plant(now, role),
                },
                Mode::CaptureTheFlag => self.capture(now, role),
                Mode::TeamDeathmatch | Mode::FreeForAll => None,
            }
        });
        objective.unwrap_or_else(|| self.hunt(now))
    }

    fn hunt(&mut self, now: &mut Situation) -> BotOrder {
        let view = now.view;
        if let Some(clue) = now.senses.clue_within(view, 6000).filter(|clue| clue.distance(now.feet) > NEAR_M) {
            self.roam = None;
            return BotOrder::go(clue);
        }
        let kept = self.roam.filter(|(place, until)| view.time < *until && place.distance(now.feet) > NEAR_M);
        let roam = kept.unwrap_or_else(|| {
            // Between two landmarks is mostly the middle of the map, where enemies meet.
            let count = landmarks(&view.rules.map).count();
            let [from, to] =
                [(); 2].map(|()| landmarks(&view.rules.map).nth(now.random.below(count)).expect("a map has a spawn"));
            let between = from.lerp(to, now.random.unit());
            (now.place_around(between, POST_M), view.time + RESTLESS)
        });
        BotOrder::go(self.roam.insert(roam).0)
    }

    fn before_plant(&mut self, now: &mut Situation, role: TeamRole) -> Option<BotOrder> {
        let (rules, flow) = (&now.view.rules, &role.seen.board.flow);
        let site =
            |index: usize| Some(Vec3::from(rules.map.sites.get(index.checked_rem(rules.map.sites.len())?)?.center));
        if role.team != flow.attackers {
            let is_at_a_site =
                |clue: &Vec3| rules.map.sites.iter().any(|site| clue.distance(site.center.into()) < 2.0 * POST_M);
            let threat = now.senses.clue_within(now.view, 4000).filter(is_at_a_site);
            return Some(threat.map_or(self.guard(now, site(role.rank)?), BotOrder::go));
        }
        // The sites are taken in turn, but not so surely that a person could count on it.
        let skips = rules.seed.named("site").nth(flow.round.into()).stream().chance(0.3);
        let target = site(flow.round as usize + usize::from(skips))?;
        if role.is_at_work(role.team) {
            return Some(self.guard(now, target));
        }
        let is_late = flow.time_left(now.view.time) < travel_time(now, target) + ms(10_000);
        Some(BotOrder { goal: if is_late { target } else { self.approach(now, target) }, urgent: is_late, works: true })
    }

    fn after_plant(&mut self, now: &mut Situation, role: TeamRole, bomb: Bomb, defuse_s: f32) -> BotOrder {
        let attackers = role.seen.board.flow.attackers;
        // A defuse can be heard: it brings the attackers in, and the other defenders cover it.
        if (role.team == attackers) != role.is_at_work(attackers.other()) {
            return self.guard(now, bomb.position);
        }
        let needed = travel_time(now, bomb.position) + Span::from_secs(defuse_s) + ms(2000);
        BotOrder { goal: bomb.position, urgent: bomb.explodes_at - now.view.time < needed, works: true }
    }

    fn capture(&mut self, now: &mut Situation, role: TeamRole) -> Option<BotOrder> {
        let flag = |team: Team| role.seen.flags.iter().find(|flag| flag.team == team);
        let (ours, theirs) = (flag(role.team)?, flag(role.team.other())?);
        let is_alone = role.seen.board.players().filter(|other| other.team == Some(role.team)).count() == 1;
        let is_guard = (role.rank + 1).is_multiple_of(FLAG_GUARD_EVERY);
        let range_m = |point: Vec3| point.distance(now.feet);
        let carries = role.seen.viewer.map(Flag::Carried) == Some(theirs.state);
        let is_taken = matches!(theirs.state, Flag::Carried(_));
        Some(match ours.state {
            Flag::Home if carries => BotOrder::rush(ours.home),
            Flag::Dropped { .. } if is_guard || is_taken || range_m(ours.position) < range_m(theirs.position) => {
                BotOrder::rush(ours.position)
            }
            Flag::Carried(_) if carries && !is_alone => self.guard(now, ours.home),
            Flag::Carried(_) if is_guard || is_taken || range_m(ours.position) < range_m(theirs.position) => {
                BotOrder::go(ours.position)
            }
            _ if is_guard => self.guard(now, ours.home),
            _ if is_taken => BotOrder::go(theirs.position),
            _ if theirs.state != Flag::Home || range_m(theirs.home) < POST_M => BotOrder::rush(theirs.position),
            _ => BotOrder::go(self.approach(now, theirs.home)),
        })
    }

    /// A post from which `point` can be seen.
    fn guard(&mut self, now: &mut Situation, point: Vec3) -> BotOrder {
        let (view, eye) = (now.view, Vec3::Y * now.view.character().eye_m);
        let kept = self.post.filter(|(guarded, _, until)| *guarded == point && view.time < *until);
        let post = kept.unwrap_or_else(|| {
            let overlooks = |place: &Vec3| view.rules.world.is_clear(*place + eye, point + eye, &[]);
            let place = (0..6).map(|_| now.place_around(point, POST_M)).find(overlooks);
            (point, place.unwrap_or(point), view.time + RESTLESS)
        });
        BotOrder::go(self.post.insert(post).1)
    }

    /// `target`, by way of a place off to one side, until that or the halfway line is passed.
    fn approach(&mut self, now: &mut Situation, target: Vec3) -> Vec3 {
        let (flank, until) = self.flank.get_or_insert_with(|| {
            let swing = Quat::from_rotation_y(now.random.between(-0.7, 0.7));
            (now.place_around(target + swing * (now.feet - target) * 0.6, NEAR_M), now.view.time + RESTLESS)
        });
        if now.feet.distance(target) < flank.distance(target) + NEAR_M {
            *until = now.view.time;
        }
        if now.view.time < *until { *flank } else { target }
    }
}

/// A generous guess.
fn travel_time(now: &Situation, to: Vec3) -> Span {
    Span::from_secs(1.5 * now.feet.distance(to) / now.view.character().movement.run_mps)
}
