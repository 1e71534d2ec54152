//! `hitlab study new`.

use std::path::{Path, PathBuf};

use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::{DISTANCE_M, Task};
use hitlab_lab::harness::USUAL_SEED;
use hitlab_lab::study::{ROUNDS, StudyFile, StudyPair};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use serde_json::json;

use crate::cli::number::within;
use crate::cli::output::{CommandResult, Failure, note, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, AssetKind, AssetSource, DiskError, OutputKind};
use crate::platform::setup::load_typed;

#[derive(clap::Args)]
pub struct NewStudy {
    /// An aim profile or a weapon: a built-in, or a path.
    #[arg(value_name = "A")]
    a: PathBuf,
    /// Another of the same kind.
    #[arg(value_name = "B")]
    b: PathBuf,
    /// The study file to write. Testers see its name.
    #[arg(long, value_name = "F.ron")]
    out: PathBuf,
    /// What testers are told that it is about. It should not say what differs.
    #[arg(long, default_value_t = StudyFile::default().title)]
    title: String,
    /// How often a tester plays both and chooses: an even number.
    #[arg(long, value_name = "N", default_value_t = StudyFile::default().rounds, value_parser = within(ROUNDS))]
    rounds: u32,
    /// What is played with each in a round [default: strafe,flick,switch for profiles; spray,jump,switch for weapons].
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = Task::NAMES)]
    task: Vec<String>,
    /// To where the targets start, in meters [default: each task's usual one].
    #[arg(long, value_name = "M", value_parser = within(DISTANCE_M))]
    distance: Option<f64>,
    /// The weapon that two aim profiles are played with, or the aim profile for two weapons [default: carbine, default].
    #[arg(long, value_name = "NAME")]
    with: Option<PathBuf>,
    /// The tester's and the targets' character.
    #[arg(long, value_name = "NAME", default_value = "soldier")]
    character: PathBuf,
    /// Decides the targets' paths.
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl NewStudy {
    pub fn run(self) -> CommandResult {
        let mut game = Setup { character: load_typed(&self.character)?, ..Setup::standard() };
        let with = |usual: &str| self.with.clone().unwrap_or_else(|| usual.into());
        let pair = if self.are_weapons()? {
            game.profile = load_typed(with(&game.scenario.profile))?;
            StudyPair::Weapons(self.both()?)
        } else {
            game.weapon = load_typed(with(&game.scenario.weapon))?;
            StudyPair::AimProfiles(self.both()?)
        };
        if pair.is_one_thing() {
            note("A and B are the same, so any preference will be chance.");
        }
        let pair = pair.told_apart([&self.a, &self.b].map(|typed| disk::short_path(typed)));
        let usual = StudyFile::of(&pair, &game);
        let study = StudyFile {
            title: self.title,
            rounds: self.rounds,
            tasks: if self.task.is_empty() { usual.tasks.clone() } else { self.task },
            distance_m: self.distance.map(|meters| meters as f32),
            seed: self.seed,
            ..usual
        };
        if let Some(problem) = study.problems().first() {
            return Err(Failure::usage(problem));
        }
        self.overwrite.door().claim(&self.out, OutputKind::Work)?.save(study.to_text())?;
        let [a, b] = pair.names();
        if self.json {
            let (id, minutes) = (study.id(), study.minutes());
            return print_json(&json!({ "study": id, "a": a, "b": b, "rounds": study.rounds, "minutes": minutes }));
        }
        print(format_args!(
            "Wrote {}: A ({a}) against B ({b}), {} rounds, about {} for a tester.\nA tester opens it with Hitlab, and gets a result file for `hitlab study report`.",
            self.out.display(),
            study.rounds,
            study.length_text()
        ))
    }

    fn both<A: Bundled>(&self) -> Result<Box<[A; 2]>, Failure> {
        Ok(Box::new([load_typed(&self.a)?, load_typed(&self.b)?]))
    }

    fn are_weapons(&self) -> Result<bool, Failure> {
        let ([a, b], [of_a, of_b]) = ([&self.a, &self.b].map(|it| it.display()), [kinds(&self.a)?, kinds(&self.b)?]);
        match [of_a[0] && of_b[0], of_a[1] && of_b[1]] {
            [true, true] => {
                Err(Failure::usage(format!("{a} and {b} name weapons and aim profiles too; give their paths")))
            }
            [false, false] => Err(Failure::failed(format!("{a} and {b} must be two weapons or two aim profiles"))),
            [are_weapons, _] => Ok(are_weapons),
        }
    }
}

/// Whether `name` stands for a weapon, and whether for an aim profile.
fn kinds(name: &Path) -> Result<[bool; 2], Failure> {
    match [stands_for::<Weapon>(name), stands_for::<AimProfile>(name)] {
        [Err(DiskError::Unknown { name, hint, .. }), Err(DiskError::Unknown { hint: other, .. })] => {
            let hint = if hint.contains("did you mean") { hint } else { other };
            Err(DiskError::Unknown { name, kind: "weapon or aim profile", hint }.into())
        }
        [weapon, profile] => {
            let is_one = |found| if let Err(DiskError::Unknown { .. }) = found { Ok(false) } else { found };
            Ok([is_one(weapon)?, is_one(profile)?])
        }
    }
}

fn stands_for<A: Asset>(name: &Path) -> Result<bool, DiskError> {
    let AssetSource::File(path) = disk::locate_typed::<A>(name)? else { return Ok(true) };
    let text = disk::read_decoded(&path, A::MAX_BYTES)?.text;
    Ok(AssetKind::identify(&text, &path).is_some_and(|kind| kind.name == A::KIND))
}
