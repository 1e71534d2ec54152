//! `hitlab map angles`.

use std::path::{Path, PathBuf};

use glam::Vec3;
use hitlab_lab::level::{Angle, AngleMap, NoAngleMap};
use hitlab_sim::assets::map::{MAX_SPOTS, Map};
use hitlab_sim::assets::setup::Setup;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::cli::output::{CommandResult, Failure, interrupted, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, AssetSource, DiskDoor};
use crate::platform::{setup, stopwatch};

#[derive(clap::Args)]
pub struct MapAngles {
    /// A built-in map, or a path
    name: String,
    /// How many of the worst angles to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Both players' ping, half each way [default: the preset's]
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    rtt: Option<f64>,
    /// The scenario that gives the netcode, links and characters: built-in, or a file
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: PathBuf,
    /// Also play each listed angle on the real server and clients
    #[arg(long)]
    play: bool,
    /// Add the listed angles to the map's file, as spots for the peek, cover and duel benchmarks
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl MapAngles {
    pub fn run(self, as_json: bool) -> CommandResult {
        let setup = self.setup()?;
        let file = self.save.then(|| self.file()).transpose()?;
        let bar = ProgressBar::new(1000).with_style(ProgressStyle::with_template("{wide_bar} {percent}%")?);
        let (elapsed, progress) = (stopwatch::start(), |share: f32| bar.set_position((share * 1000.0) as u64));
        let surveyed = AngleMap::survey(&setup, self.top.into(), interrupted(), &progress);
        bar.finish_and_clear();
        let mut map = surveyed.map_err(|error| match error {
            NoAngleMap::Cancelled => Failure::Interrupted("Interrupted before the angle map was finished.".to_owned()),
            NoAngleMap::NoFloor | NoAngleMap::DeadLink => Failure::failed(format!("{}: {error}", self.name)),
        })?;
        note(format_args!("{} corners in {:.1} s", map.corners, elapsed().secs()));
        if let Some(file) = file {
            save(self.overwrite.door(), &file, &mut map.angles)?;
        }
        let played = |angle: &Angle| self.play.then(|| angle.played_advantage_ms(&setup)).flatten();
        if as_json {
            let angle = |angle: &Angle| {
                json!({
                    "name": angle.spot.name,
                    "holder": millimeters(angle.holder),
                    "peeker_from": millimeters(angle.peeker_from),
                    "peeker_to": millimeters(angle.peeker_to),
                    "corner": millimeters(angle.corner),
                    "advantage_ms": rounded(angle.advantage_ms, 10.0),
                    "netcode_ms": rounded(map.delay_ms, 10.0),
                    "geometry_ms": rounded(angle.geometry_ms, 10.0),
                    "depth_m": angle.depth_m.map(|meters| rounded(meters, 100.0)),
                    "played_ms": played(angle).map(|ms| rounded(ms, 10.0)),
                })
            };
            let angles: Vec<_> = map.angles.iter().map(angle).collect();
            let share = map.netcode_share.map(|share| rounded(share, 1000.0));
            return print_json(
                &json!({"angles": angles, "corners": map.corners, "delay_ms": rounded(map.delay_ms, 10.0), "netcode_share": share}),
            );
        }
        if map.angles.is_empty() {
            return print("This map has no corner that can be peeked.");
        }
        let share = map.netcode_share.map_or_else(String::new, |share| {
            format!(" Over all of this map's peeks, that is {:.0}% of what decides who sees whom first.", share * 100.0)
        });
        print(format!("The netcode gives every peeker {:.0} ms.{share}\n", map.delay_ms))?;
        let row = |angle: &Angle| {
            let point = |point: Vec3| format!("{:.1}, {:.1}, {:.1}", point.x, point.y, point.z);
            let depth = angle.depth_m.map_or_else(String::new, |meters| format!("{meters:.2}"));
            let [advantage, netcode, geometry] =
                [angle.advantage_ms, map.delay_ms, angle.geometry_ms].map(|ms| format!("{ms:.0}"));
            let cells = [angle.spot.name.clone(), advantage, netcode, geometry, depth];
            let places = [angle.holder, angle.peeker_from, angle.peeker_to].map(point);
            cells.into_iter().chain(places).chain(played(angle).map(|ms| format!("{ms:.0}"))).collect()
        };
        let header = [
            "angle",
            "advantage ms",
            "netcode ms",
            "geometry ms",
            "behind cover m",
            "holder",
            "peeker from",
            "peeker to",
            "played ms",
        ];
        print_table(&header[..header.len() - usize::from(!self.play)], &map.angles.iter().map(row).collect::<Vec<_>>())
    }

    fn setup(&self) -> Result<Setup, Failure> {
        let mut setup = Setup { map: setup::load_typed(&self.name)?, ..setup::load(&self.preset)? };
        if let Some(rtt) = self.rtt {
            setup.recordings = [None, None];
            for direction in ["up", "down"] {
                let set = setup.set(&format!("link.{direction}.latency_ms"), &(rtt / 2.0).to_string());
                set.map_err(|error| Failure::usage(format!("--rtt: {error}")))?;
            }
        }
        Ok(setup)
    }

    fn file(&self) -> Result<PathBuf, Failure> {
        match disk::locate_typed::<Map>(Path::new(&self.name))? {
            AssetSource::File(path) => Ok(path),
            AssetSource::BuiltIn(_) => {
                Err(Failure::usage("--save: this map is built in; `hitlab init` writes a copy to edit"))
            }
        }
    }
}

/// The spots that are there stay. Each angle takes the name that it has in the file.
fn save(mut door: DiskDoor, file: &Path, angles: &mut [Angle]) -> CommandResult {
    let mut map: Map = disk::load_file(file)?;
    for Angle { spot, .. } in angles {
        let same = map.spots.iter().find(|own| {
            (own.holder, own.peeker_from, own.peeker_to) == (spot.holder, spot.peeker_from, spot.peeker_to)
        });
        if let Some(same) = same {
            spot.name.clone_from(&same.name);
        } else {
            spot.name = map.free_spot_name();
            map.spots.push(spot.clone());
        }
    }
    if map.spots.len() > MAX_SPOTS {
        return Err(Failure::failed(format!(
            "{}: it would have {} spots; the limit is {MAX_SPOTS}",
            file.display(),
            map.spots.len()
        )));
    }
    Ok(door.edit(file)?.save_asset(&map)?)
}

fn rounded(value: impl Into<f64>, parts: f64) -> f64 {
    (value.into() * parts).round() / parts
}

fn millimeters(point: Vec3) -> [f64; 3] {
    point.to_array().map(|meters| rounded(meters, 1000.0))
}
