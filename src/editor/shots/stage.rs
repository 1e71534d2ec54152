//! Where a logged shot is drawn: in the studio's level, or on a bare floor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use glam::{DQuat, Vec3};
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot, ShotLog};
use hitlab_lab::shots::LevelFit;
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::BodyKey;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::{Claim, End, Outcome, Path as ShotPath, PelletHit, ShotId};
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::{Compensation, Judged, Seen, ShotRecord};
use hitlab_sim::replay::Evidence;
use hitlab_sim::time::{Instant, Span};

use crate::editor::documents::{Document, DocumentId, Library};
use crate::editor::ui::{self, Icon};
use crate::editor::workspace::{Context, Job};
use crate::platform::levels::BakedMap;

const LONGEST_RAY_M: f32 = 5000.0;
/// A level is taken unasked only if this share of the shots fit it.
const GOOD_FIT: f64 = 0.5;
const BARE: &str = "Bare floor";

/// A world, and the way into it from one shot's own positions.
#[derive(Clone)]
pub struct ShotStage {
    pub rules: Arc<Rules>,
    turn: DQuat,
    shift: Vec3,
}

fn rules_on(map: Map) -> Arc<Rules> {
    Arc::new(Rules::new(&Setup { map, ..Setup::standard() }, Seed::default()))
}

impl ShotStage {
    /// The target is moved to stand at the origin.
    pub fn bare(shot: &LoggedShot) -> Self {
        static BARE_RULES: std::sync::LazyLock<Arc<Rules>> = std::sync::LazyLock::new(|| rules_on(Map::default()));
        let all = [&shot.drawn, &shot.tested, &shot.live].into_iter().flatten();
        let bounds = all.fold(Bounds::EMPTY, |bounds, part| bounds.union(&part.shape.resting_bounds()));
        let feet = Vec3::from(bounds.min).midpoint(bounds.max.into()).with_y(bounds.min[1]);
        let shift = -if bounds.is_empty() { Vec3::from(shot.rays[0].origin()) - Vec3::Y * 1.6 } else { feet };
        Self { rules: Arc::clone(&BARE_RULES), turn: DQuat::IDENTITY, shift }
    }

    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.turn.as_quat() * direction
    }

    pub fn point(&self, point: impl Into<Vec3>) -> Vec3 {
        self.direction(point.into()) + self.shift
    }

    pub fn shapes<'a>(&'a self, parts: &'a [LoggedHitbox]) -> impl Iterator<Item = Shape> + 'a {
        parts.iter().map(|part| part.shape.transformed(self.turn.as_quat().into(), self.shift.into()))
    }

    /// The shot as a record to draw.
    pub fn evidence(&self, shot: &LoggedShot) -> Evidence {
        let (id, key) = (ShotId::default(), BodyKey::default());
        let posed = |parts: &[LoggedHitbox]| -> Vec<Posed> {
            (!parts.is_empty()).then(|| Posed { key, shapes: self.shapes(parts).collect() }).into_iter().collect()
        };
        let outcome = |parts: &[LoggedHitbox]| {
            let path = |ray: &Ray| {
                let far = (Vec3::from(ray.point_at(ray.max_distance().min(LONGEST_RAY_M))), End::Air);
                let (to, end) = shot.first_touch(ray, parts).map_or(far, |(_, point)| (point, End::Body));
                ShotPath { from: self.point(ray.origin()), to: self.point(to), end, normal: Vec3::ZERO }
            };
            let hits = shot.rays.iter().filter_map(|ray| shot.first_touch(ray, parts));
            Outcome {
                paths: shot.rays.iter().map(path).collect(),
                hits: hits.map(|(zone, _)| PelletHit { body: key, zone, damage: 0.0 }).collect(),
                bodies: posed(parts),
                ..Outcome::default()
            }
        };
        let claim = Claim { origin: self.point(shot.rays[0].origin()), ..Claim::default() };
        let opened = Judged::opened(id, claim, Instant::ZERO, Instant::ZERO, Compensation::of(&self.rules.netcode));
        let record = ShotRecord {
            seen: Some(Seen { id, claim, outcome: outcome(&shot.drawn), downlink: Span::ZERO }),
            judged: (!shot.tested.is_empty()).then(|| Judged {
                outcome: outcome(&shot.tested),
                live: posed(&shot.live),
                ..opened
            }),
            ..ShotRecord::new(id)
        };
        Evidence::new(Arc::new(record), Arc::clone(&self.rules), [])
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum LevelChoice {
    /// The map that the log names, or else the selected one if the shots fit it.
    #[default]
    Guessed,
    Bare,
    Map(DocumentId),
}

/// What tells one log from another: the count of shots, and the first one's direction.
type LogSignature = (usize, Option<[f32; 3]>);

/// The level that logged shots are shown in. It is read off the frame loop.
#[derive(Default)]
pub struct LogLevel {
    choice: LevelChoice,
    /// The document that was last sent to be read: its name, value and folder.
    asked: Option<(String, Arc<Map>, PathBuf)>,
    job: Option<Job<Result<Arc<Rules>, String>>>,
    read: Option<Result<Arc<Rules>, String>>,
    fit: Option<(LogSignature, LevelFit)>,
    /// The log or the user named it, so it is shown however the shots fit.
    is_named: bool,
    /// The level that the log names, if no map has that name.
    missing: Option<String>,
}

/// `/Game/Maps/Docks`, `res://docks.tscn` and `Docks` all mean `docks`.
fn plain_name(name: &str) -> String {
    let stem = Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy());
    stem.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl LogLevel {
    /// Call it in each frame that shows or exports a shot of `log`.
    pub fn follow(&mut self, log: &ShotLog, maps: &Library<Map>, cx: &mut Context) {
        let is_called = |document: &&Document<Map>, name: &str| {
            let titles = [document.name()].into_iter().chain(document.value().map(|map| map.name.as_str()));
            titles.map(plain_name).any(|own| own == plain_name(name))
        };
        let named = match self.choice {
            LevelChoice::Guessed => {
                log.level.as_ref().and_then(|name| maps.documents().iter().find(|map| is_called(map, name)))
            }
            LevelChoice::Map(id) => maps.documents().iter().find(|map| map.id() == id),
            LevelChoice::Bare => None,
        };
        let is_guess = self.choice == LevelChoice::Guessed && named.is_none();
        (self.is_named, self.missing) = (named.is_some(), log.level.clone().filter(|_| is_guess));
        let selected =
            Some(maps.selected()).filter(|map| is_guess && map.value().is_some_and(|map| map.model.is_some()));
        let wanted = named.or(selected).and_then(|map| {
            let folder = map.path().and_then(Path::parent).unwrap_or(Path::new(""));
            Some((map.name().to_owned(), Arc::clone(map.value()?), folder.to_owned()))
        });
        if wanted != self.asked {
            (self.asked, self.read, self.fit) = (wanted.clone(), None, None);
            self.job = wanted.map(|(name, map, folder)| {
                cx.spawn(format!("Reading the level {name}"), move |_| {
                    let baked = BakedMap::read(&map, &folder).map_err(|error| error.to_string())?;
                    Ok(rules_on(baked.applied_to(&map, &folder).ok_or("its model holds no level")?))
                })
            });
        }
        if let Some(read) = Job::finish(&mut self.job) {
            self.read = Some(read.map_err(|panic| panic.to_string()).flatten());
        }
        let key = (log.shots.len(), log.shots.first().map(|shot| shot.rays[0].direction()));
        if let Some(Ok(rules)) = self.read.as_ref().filter(|_| self.fit.is_none_or(|(known, _)| known != key)) {
            self.fit = Some((key, LevelFit::of(log, &rules.world)));
        }
    }

    fn shown(&self) -> Option<(&Arc<Rules>, LevelFit)> {
        let (rules, (_, fit)) = (self.read.as_ref()?.as_ref().ok()?, self.fit?);
        (self.is_named || fit.share >= GOOD_FIT).then_some((rules, fit))
    }

    pub fn is_reading(&self) -> bool {
        self.job.is_some()
    }

    pub fn stage(&self, shot: &LoggedShot) -> ShotStage {
        self.shown().map_or_else(
            || ShotStage::bare(shot),
            |(rules, LevelFit { turn, .. })| ShotStage {
                rules: Arc::clone(rules),
                turn,
                shift: (turn * shot.base).as_vec3(),
            },
        )
    }

    /// What the user should know of the level that is shown, or of why none is.
    pub fn caveat(&self) -> Option<String> {
        match (&self.read, self.shown(), &self.missing) {
            (Some(Err(error)), ..) => Some(format!("The level could not be read: {error}")),
            (_, Some((_, fit)), _) if fit.share < GOOD_FIT => Some(
                "Most of these shots pass through this level's walls, or have no floor under them. Check its scale and its origin.".to_owned(),
            ),
            (_, None, Some(name)) => Some(format!("No map is called {name}. Import it in the Level workspace, or choose one.")),
            _ => None,
        }
    }

    pub fn picker(&mut self, ui: &mut Ui, maps: &Library<Map>) {
        let current =
            self.asked.as_ref().filter(|_| self.is_named || self.shown().is_some()).map_or(BARE, |(name, ..)| name);
        let mut chosen = None;
        ui::dropdown(ui, "Level", current, |ui| {
            let choices = maps.documents().iter().map(|map| (LevelChoice::Map(map.id()), map.name()));
            for (choice, name) in
                [(LevelChoice::Guessed, "As the log says"), (LevelChoice::Bare, BARE)].into_iter().chain(choices)
            {
                let clicked = ui::menu_item(ui, (choice == self.choice).then_some(Icon::Check), name, "").clicked();
                chosen = clicked.then_some(choice).or(chosen);
            }
        });
        self.choice = chosen.unwrap_or(self.choice);
    }
}
