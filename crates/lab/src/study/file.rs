//! The file of a study: what is compared, how it is played, and all that a tester's machine needs for that.

use std::ops::RangeInclusive;

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, Problems, choice, record};
use hitlab_sim::assets::bundle::{Bundle, BundleError, ContentHash, MAIN};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{Weapon, WeaponLooks};
use hitlab_sim::game::random::Seed;

use crate::aim::{DISTANCE_M, Task, shuffle};
use crate::harness::{USUAL_SEED, counted};

pub const ROUNDS: RangeInclusive<u32> = 2..=40;
const LONGEST_TITLE: usize = 120;
/// What the bundle calls the two things that are compared.
const SIDES: [&str; 2] = ["a", "b"];
/// Between two trials, and to answer, roughly.
const PAUSE_S: f64 = 3.0;

choice! {
    /// What a study compares.
    #[derive(Copy, Eq)]
    pub enum StudySubject {
        /// Two aim profiles, played with a stick and the same weapon.
        AimProfiles,
        /// Two weapons, played with a mouse or with the same aim profile.
        Weapons,
    }
}

choice! {
    /// One of the two things that a study compares.
    #[derive(Copy, Eq)]
    pub enum StudySide {
        /// The first that its maker named.
        A,
        /// The second.
        B,
    }
}

record! {
    /// Two aim profiles or two weapons, for testers to play blind. It names no other file.
    pub struct StudyFile {
        /// What testers are told that it is about. It should not say what differs.
        title: String = "Which feels better?".to_owned() => ("Title"),
        /// What is compared.
        compares: StudySubject = StudySubject::AimProfiles => ("Compares"),
        /// How often a tester plays both and chooses. It is even, so that each comes first as often.
        rounds: u32 = 6 => ("Rounds", "", ROUNDS),
        /// What is played with each of the two in a round, as `bench aim` names its tasks.
        tasks: Vec<String> = Vec::new() => ("Tasks"),
        /// To where the targets start. With none, each task has its usual distance.
        distance_m: Option<f32> = None => ("Distance", "m", DISTANCE_M),
        /// Decides the targets' paths.
        seed: u64 = USUAL_SEED => ("Seed"),
        /// The two, and the character and the weapon or aim profile that both are played with.
        assets: Bundle = Bundle::default() => ("Assets"),
    }
    check = check_study;
}

impl Asset for StudyFile {
    const KIND: &'static str = "Study";
    const MAX_BYTES: usize = 16 << 20;
}

/// A and B.
#[derive(Clone, Debug)]
pub enum StudyPair {
    AimProfiles(Box<[AimProfile; 2]>),
    Weapons(Box<[Weapon; 2]>),
}

impl StudyPair {
    fn names_mut(&mut self) -> [&mut String; 2] {
        match self {
            Self::AimProfiles(profiles) => profiles.each_mut().map(|profile| &mut profile.name),
            Self::Weapons(weapons) => weapons.each_mut().map(|weapon| &mut weapon.name),
        }
    }

    pub fn names(&self) -> [String; 2] {
        self.clone().names_mut().map(std::mem::take)
    }

    /// Whether a tester would play the same thing twice.
    pub fn is_one_thing(&self) -> bool {
        match self {
            Self::AimProfiles(profiles) => {
                AimProfile { name: profiles[1].name.clone(), ..profiles[0].clone() } == profiles[1]
            }
            Self::Weapons(weapons) => matches!(disguised(weapons), [a, b] if a == b),
        }
    }

    /// Two of one name, such as a weapon and its edited copy, are called by `labels` in the report.
    pub fn told_apart(mut self, labels: [String; 2]) -> Self {
        let [a, b] = self.names_mut();
        if a == b {
            [*a, *b] = labels;
        }
        self
    }
}

impl StudySubject {
    fn usual_tasks(self) -> [Task; 3] {
        match self {
            Self::AimProfiles => [Task::Strafe, Task::Flick, Task::Switch],
            Self::Weapons => [Task::Spray, Task::Jump, Task::Switch],
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::AimProfiles => "aim profiles",
            Self::Weapons => "weapons",
        }
    }
}

impl StudySide {
    pub fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

impl StudyFile {
    /// With the usual tasks. `game` gives the character, and the weapon or the profile that is not compared.
    pub fn of(pair: &StudyPair, game: &Setup) -> Self {
        let mut assets = Bundle::holding(&game.character);
        let compares = match pair {
            StudyPair::AimProfiles(profiles) => {
                assets.put(MAIN, &without_its_model(&game.weapon));
                SIDES.iter().zip(profiles.iter()).for_each(|(side, profile)| assets.put(side, profile));
                StudySubject::AimProfiles
            }
            StudyPair::Weapons(weapons) => {
                assets.put(MAIN, &game.profile);
                SIDES.iter().zip(weapons.iter()).for_each(|(side, gun)| assets.put(side, &without_its_model(gun)));
                StudySubject::Weapons
            }
        };
        let tasks = compares.usual_tasks().map(|task| task.name().to_owned()).into();
        Self { compares, tasks, assets, ..Self::default() }
    }

    /// The same for the same content, however the file is laid out. Only results with one id are pooled.
    pub fn id(&self) -> String {
        let Self { title, compares, rounds, tasks, distance_m, seed, assets } = self;
        let content = serde_json::json!([title, *compares as u8, rounds, tasks, distance_m, seed, assets.hash()]);
        ContentHash::of(content.to_string().as_bytes()).to_string()[..16].to_owned()
    }

    pub fn tasks(&self) -> Vec<Task> {
        self.tasks.iter().map(|name| Task::named(name).expect("tasks are checked when they are read")).collect()
    }

    /// About how long a tester needs.
    pub fn minutes(&self) -> u32 {
        let half_s: f64 = self.tasks().into_iter().map(|task| task.duration().secs() + PAUSE_S).sum();
        (2.0 * half_s * f64::from(self.rounds) / 60.0).ceil() as u32
    }

    pub fn length_text(&self) -> String {
        counted(self.minutes().into(), "minutes")
    }

    /// Which of the two this tester plays first in each round. Each is first in half of them.
    pub fn order(&self, tester: &str) -> Vec<StudySide> {
        let mut order: Vec<_> = [StudySide::A, StudySide::B].into_iter().cycle().take(self.rounds as usize).collect();
        shuffle(&mut order, Seed(self.seed).named(&self.id()).named(tester));
        order
    }

    /// The names of A and B, and the game that each is played in.
    pub(super) fn games(&self) -> Result<([String; 2], [Setup; 2]), BundleError> {
        let (assets, [a, b]) = (&self.assets, SIDES);
        let game = Setup { scenario: Scenario::default(), character: assets.get(MAIN)?, ..Setup::standard() };
        Ok(match self.compares {
            StudySubject::AimProfiles => {
                let (profiles, weapon): ([AimProfile; 2], Weapon) =
                    ([assets.get(a)?, assets.get(b)?], assets.get(MAIN)?);
                let names = profiles.each_ref().map(|profile| profile.name.clone());
                (names, profiles.map(|profile| Setup { profile, weapon: weapon.clone(), ..game.clone() }))
            }
            StudySubject::Weapons => {
                let (weapons, profile): ([Weapon; 2], AimProfile) =
                    ([assets.get(a)?, assets.get(b)?], assets.get(MAIN)?);
                let names = weapons.each_ref().map(|weapon| weapon.name.clone());
                (names, disguised(&weapons).map(|weapon| Setup { weapon, profile: profile.clone(), ..game.clone() }))
            }
        })
    }
}

/// As it is fired. A model would only be named, and so be drawn on its maker's machine alone.
fn without_its_model(weapon: &Weapon) -> Weapon {
    let mut weapon = weapon.fitted();
    weapon.model.file = None;
    weapon
}

/// Both with one name, one shape and one sound. All that decides a shot or moves the gun stays.
fn disguised(weapons: &[Weapon; 2]) -> [Weapon; 2] {
    let [a, b] = weapons.each_ref().map(|weapon| &weapon.model);
    let looks = match a.silhouette == b.silhouette {
        true => WeaponLooks { silhouette: a.silhouette, sight_socket: a.sight_socket, ..WeaponLooks::default() },
        false => WeaponLooks::default(),
    };
    weapons.each_ref().map(|weapon| {
        let mut weapon = Weapon { name: "Weapon".to_owned(), model: looks.clone(), ..weapon.fitted() };
        weapon.handling.suppressed = false;
        weapon
    })
}

pub(super) fn check_tasks(names: &[String], problems: &mut Problems) {
    if names.is_empty() {
        problems.add("tasks", "a study needs at least one task");
    }
    if problems.fits("tasks", names, Task::ALL.len()) {
        for (index, cause) in names.iter().enumerate().filter_map(|(at, name)| Some((at, Task::named(name).err()?))) {
            problems.add(format_args!("tasks.{index}"), cause);
        }
    }
}

fn check_study(study: &StudyFile, problems: &mut Problems) {
    if study.title.trim().is_empty() || study.title.chars().count() > LONGEST_TITLE {
        problems.add("title", format_args!("it must have 1 to {LONGEST_TITLE} characters"));
    }
    if study.rounds % 2 == 1 {
        problems.add("rounds", "it must be even, so that each of the two comes first as often");
    }
    check_tasks(&study.tasks, problems);
    if let Err(error) = study.games() {
        problems.add("assets", error);
    }
}
