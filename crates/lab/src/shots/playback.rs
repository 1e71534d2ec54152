//! The seconds around one logged shot, played from the log's poses: on the shooter's screen, and on the server.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use hitlab_import::shot_log::{LoggedHitbox, LoggedPose, LoggedShot, ShotLog, UpAxis};
use hitlab_sim::game::world::World;

use super::pose::{is_same_body, place};

/// From the shot.
const WINDOW_MS: [f64; 2] = [-2000.0, 1000.0];
/// Over a longer gap a body is gone, and over a longer step it was put somewhere else.
const LONGEST_GAP_MS: f64 = 600.0;
const LONGEST_STEP_M: f64 = 4.0;
/// A body that is further from the drawn pose is not the target.
const NEAR_M: f64 = 2.0;
const MOST_TRIED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoggedScreen {
    Shooter,
    Server,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyRole {
    Shooter,
    Target,
    Bystander,
}

/// Positions are relative to the shot's base, and times are in ms from the shot.
pub struct ShotPlayback {
    tracks: Vec<BodyTrack>,
    shooter: Option<String>,
    target: String,
    /// The shot's time on each screen's clock.
    clocks_ms: [f64; 2],
    base: DVec3,
    ray: [Vec3; 2],
    /// The part of the window in which the target has poses.
    pub span_ms: [f64; 2],
}

/// One body as one machine had it, in the order of time. Never empty.
struct BodyTrack(Vec<Arc<LoggedPose>>);

impl BodyTrack {
    fn first(&self) -> &LoggedPose {
        &self.0[0]
    }

    fn is_drawn(&self) -> bool {
        self.first().seen_by.is_some()
    }

    fn at(&self, time_ms: f64, base: DVec3) -> Option<LoggedPose> {
        let rebased = |pose: &LoggedPose| {
            let shift = pose.base - base;
            let hitboxes = pose.hitboxes.iter().map(|part| part.moved(shift)).collect();
            LoggedPose { base, eye: pose.eye.map(|eye| eye + shift.as_vec3()), hitboxes, ..pose.clone() }
        };
        let next = self.0.partition_point(|pose| pose.time_ms < time_ms);
        let [from, to] = [next.saturating_sub(1), next.min(self.0.len() - 1)].map(|index| rebased(&self.0[index]));
        let step_m = place(&from.hitboxes).zip(place(&to.hitboxes)).map_or(0.0, |(from, to)| from.distance(to));
        let gap_ms = to.time_ms - from.time_ms;
        if gap_ms <= 0.0
            || gap_ms > LONGEST_GAP_MS
            || step_m > LONGEST_STEP_M
            || !is_same_body(&from.hitboxes, &to.hitboxes)
        {
            let nearer = if time_ms - from.time_ms < to.time_ms - time_ms { from } else { to };
            return ((nearer.time_ms - time_ms).abs() <= LONGEST_GAP_MS / 2.0).then_some(nearer);
        }
        let share = ((time_ms - from.time_ms) / gap_ms) as f32;
        let between = |from: Option<Vec3>, to: Option<Vec3>| from.zip(to).map(|(from, to)| from.lerp(to, share));
        let pairs = from.hitboxes.iter().zip(&to.hitboxes);
        let hitboxes =
            pairs.map(|(from, to)| LoggedHitbox { shape: from.shape.blend(&to.shape, share), ..*from }).collect();
        let look = between(from.look, to.look).and_then(Vec3::try_normalize);
        Some(LoggedPose { time_ms, eye: between(from.eye, to.eye), look, hitboxes, ..from })
    }
}

/// Every run of poses in the window that the server or the shooter logged. A game that restarted has several for a body.
fn runs(log: &ShotLog, shot: &LoggedShot, [from_ms, to_ms]: [f64; 2]) -> Vec<BodyTrack> {
    let belongs = |pose: &&Arc<LoggedPose>| {
        (from_ms..=to_ms).contains(&pose.time_ms)
            && (pose.seen_by.is_none() || pose.seen_by == shot.shooter)
            && pose.trial.as_ref().zip(shot.trial.as_ref()).is_none_or(|(own, wanted)| own == wanted)
    };
    let (mut open, mut closed) = (BTreeMap::<_, Vec<Arc<LoggedPose>>>::new(), Vec::new());
    for pose in log.poses.iter().filter(belongs) {
        let run = open.entry((pose.file, &pose.trial, &pose.body, &pose.seen_by)).or_default();
        if run.last().is_some_and(|last| pose.time_ms < last.time_ms - LONGEST_GAP_MS) {
            closed.push(std::mem::take(run));
        }
        run.push(Arc::clone(pose));
    }
    closed.extend(open.into_values());
    closed.iter_mut().for_each(|run| run.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms)));
    closed.into_iter().map(BodyTrack).collect()
}

impl ShotPlayback {
    /// `None` if the log has no poses of the shot's target around its time.
    pub fn of(log: &ShotLog, shot: &LoggedShot) -> Option<Self> {
        let view_ms = shot.view_ms.or(shot.server_ms)?;
        let (clocks_ms, base) = ([view_ms, shot.server_ms.unwrap_or(view_ms)], shot.base);
        let window = [clocks_ms[0].min(clocks_ms[1]) + WINDOW_MS[0], clocks_ms[0].max(clocks_ms[1]) + WINDOW_MS[1]];
        let (runs, aimed_at) = (runs(log, shot, window), place(&shot.drawn).or(place(&shot.tested)));
        let lines_from =
            |run: &BodyTrack, (file, line): (usize, usize)| (run.first().file != file, run.first().line.abs_diff(line));
        // In steps, so that among runs that are as near, the one written beside the shot wins.
        let nearness = |run: &BodyTrack| {
            let at = run.at(view_ms, base)?;
            let apart_m = place(&at.hitboxes).zip(aimed_at).map(|(own, drawn)| own.distance(drawn));
            let is_named = shot.target.as_ref() == Some(&at.body);
            let is_it =
                is_named || Some(&at.body) != shot.shooter.as_ref() && apart_m.is_some_and(|apart_m| apart_m < NEAR_M);
            is_it.then(|| {
                (!is_named, apart_m.map(|apart_m| (apart_m * 4.0) as u64), lines_from(run, (shot.file, shot.line)))
            })
        };
        let targets = [false, true].map(|is_drawn| {
            let alike = runs.iter().filter(|run| run.is_drawn() == is_drawn);
            alike
                .filter_map(|run| Some((nearness(run)?, run.first())))
                .min_by_key(|(nearness, _)| *nearness)
                .map(|(_, pose)| pose)
        });
        let target = targets.into_iter().flatten().next()?.body.clone();
        let anchors = targets.map(|pose| pose.map_or((shot.file, shot.line), |pose| (pose.file, pose.line)));
        let mut tracks = runs;
        tracks.sort_by_cached_key(|run| {
            (run.first().body.clone(), run.is_drawn(), lines_from(run, anchors[usize::from(run.is_drawn())]))
        });
        tracks.dedup_by_key(|run| (run.first().body.clone(), run.is_drawn()));
        let times = || {
            tracks
                .iter()
                .filter(|run| run.first().body == target)
                .flat_map(|run| &run.0)
                .map(|pose| pose.time_ms - view_ms)
        };
        let span_ms = [times().fold(0.0, f64::min).max(WINDOW_MS[0]), times().fold(0.0, f64::max).min(WINDOW_MS[1])];
        let ray = [shot.rays[0].origin(), shot.rays[0].direction()].map(Vec3::from);
        Some(Self { tracks, shooter: shot.shooter.clone(), target, clocks_ms, base, ray, span_ms })
    }

    fn role(&self, track: &BodyTrack) -> BodyRole {
        match &track.first().body {
            body if *body == self.target => BodyRole::Target,
            body if Some(body) == self.shooter.as_ref() => BodyRole::Shooter,
            _ => BodyRole::Bystander,
        }
    }

    /// Each body once: from this screen's own poses, or else from the other's.
    fn shown(&self, screen: LoggedScreen) -> impl Iterator<Item = &BodyTrack> {
        let bodies = self.tracks.chunk_by(|a, b| a.first().body == b.first().body);
        bodies.map(move |sides| if screen == LoggedScreen::Shooter { &sides[sides.len() - 1] } else { &sides[0] })
    }

    fn pose(&self, track: &BodyTrack, screen: LoggedScreen, at_ms: f64) -> Option<LoggedPose> {
        // The shooter is ahead of the others on its own screen, and there the server has it only a shot's age later.
        let is_own_body = self.role(track) == BodyRole::Shooter;
        let clock = if is_own_body { usize::from(!track.is_drawn()) } else { screen as usize };
        track.at(self.clocks_ms[clock] + at_ms, self.base)
    }

    /// Whether this screen's poses of the target were logged, and are not borrowed from the other.
    pub fn is_recorded(&self, screen: LoggedScreen) -> bool {
        let target = self.shown(screen).find(|track| self.role(track) == BodyRole::Target);
        target.is_some_and(|track| track.is_drawn() == (screen == LoggedScreen::Shooter))
    }

    pub fn bodies(&self, screen: LoggedScreen, at_ms: f64) -> Vec<(BodyRole, LoggedPose)> {
        self.shown(screen).filter_map(|track| Some((self.role(track), self.pose(track, screen, at_ms)?))).collect()
    }

    fn shooter_at(&self, at_ms: f64) -> Option<LoggedPose> {
        let track = self.shown(LoggedScreen::Shooter).find(|track| self.role(track) == BodyRole::Shooter)?;
        self.pose(track, LoggedScreen::Shooter, at_ms)
    }

    /// Whether the log says where the shooter looked.
    pub fn has_aim(&self) -> bool {
        self.shooter_at(0.0).is_some_and(|pose| pose.look.is_some())
    }

    /// The shooter's eye and direction. What the log lacks is taken from the shot's own ray.
    pub fn camera(&self, at_ms: f64) -> [Vec3; 2] {
        let ([origin, direction], Some(now)) = (self.ray, self.shooter_at(at_ms)) else { return self.ray };
        let walked = || Some(place(&now.hitboxes)? - place(&self.shooter_at(0.0)?.hitboxes)?);
        [
            now.eye.unwrap_or_else(|| origin + walked().map_or(Vec3::ZERO, |walked| walked.as_vec3())),
            now.look.unwrap_or(direction),
        ]
    }

    /// Those of the shooter and the target.
    pub fn poses(&self) -> impl Iterator<Item = &LoggedPose> {
        self.tracks
            .iter()
            .filter(|track| self.role(track) != BodyRole::Bystander)
            .flat_map(|track| &track.0)
            .map(|pose| &**pose)
    }
}

/// How a log's world lies in a level. Exporters mirror a left-handed world about different axes, which leaves a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelFit {
    /// About the vertical through the origin.
    pub turn: DQuat,
    /// Of the shots: those whose target is over the floor, and in sight of the shooter.
    pub share: f64,
}

impl LevelFit {
    pub fn of(log: &ShotLog, world: &World) -> Self {
        let tried = log.shots.iter().step_by(log.shots.len().div_ceil(MOST_TRIED).max(1));
        let sight = |shot: &LoggedShot| {
            Some([place(&shot.drawn)?, Vec3::from(shot.rays[0].origin()).as_dvec3()].map(|at| shot.base + at))
        };
        let sights: Vec<[DVec3; 2]> = tried.filter_map(sight).collect();
        let fit = |degrees: f64| {
            let turn = DQuat::from_rotation_y(degrees.to_radians());
            let fits = |sight: &&[DVec3; 2]| {
                let [feet, eye] = sight.map(|at| (turn * at).as_vec3());
                let has_floor =
                    world.level().is_none() || world.first_hit(feet + Vec3::Y * 0.5, Vec3::NEG_Y, 2.0).is_some();
                has_floor && [0.9, 1.6].iter().any(|up_m| world.is_clear(eye, feet + Vec3::Y * *up_m, &[]))
            };
            Self { turn, share: sights.iter().filter(fits).count() as f64 / sights.len().max(1) as f64 }
        };
        // Unity's exporters flip X, where a log's Z is flipped.
        let usual = if log.space.left_handed && log.space.up == UpAxis::Y { 180.0 } else { 0.0 };
        let others = [180.0, 90.0, 270.0].map(|degrees| fit(usual + degrees));
        others.into_iter().fold(fit(usual), |best, other| if other.share > best.share + 0.1 { other } else { best })
    }
}
