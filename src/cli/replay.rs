//! `hitlab replay`: records a kill, sums a replay file up, and exports it as a GIF or as JSON.

use std::path::PathBuf;

use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, LONGEST_WINDOW, PictureSource, Role, file, json};
use hitlab_sim::sim::clips::{LONGEST_DUEL, first_kill};
use hitlab_sim::time::Span;
use serde::Serialize;
use serde_json::json;

use super::output::{CommandResult, Failure, print, print_json, print_table};
use crate::cli::number::within;
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};
use crate::platform::setup;

#[derive(clap::Args)]
pub struct ReplayCommand {
    #[command(subcommand)]
    action: ReplaySubcommand,
}

#[derive(clap::Subcommand)]
enum ReplaySubcommand {
    /// Let bots duel to the first kill, and save its clip
    Record(RecordCommand),
    /// Sum up a replay file, and compare its views at the kill
    Info {
        file: PathBuf,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Write a replay as a GIF to share, or its frames, shots and notes as JSON
    Export {
        file: PathBuf,
        /// Where to write it, as a GIF if this ends in .gif; without this, JSON on stdout
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// A GIF's width; without this, 1080
        #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(640..=1920))]
        width: Option<u32>,
        #[command(flatten)]
        overwrite: Overwrite,
        /// Accepted as by every command; the export is JSON unless it is a GIF
        #[arg(long, hide = true)]
        json: bool,
    },
}

#[derive(clap::Args)]
struct RecordCommand {
    /// A built-in scenario, or a path
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: String,
    /// Both clients' ping (round-trip time), half each way
    #[arg(long, value_name = "MS", value_parser = within(0.0..=10_000.0), allow_negative_numbers = true)]
    rtt: Option<f64>,
    /// The same seed gives the same file
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most that the clip holds
    #[arg(long, value_name = "S", default_value_t = DEFAULT_WINDOW.secs(), value_parser = within(2.0..=LONGEST_WINDOW.secs()))]
    seconds: f64,
    /// Keep only what this client could record alone
    #[arg(long, value_name = "CLIENT")]
    only: Option<ClientRole>,
    /// The replay file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ClientRole {
    Killer,
    Victim,
}

#[derive(Serialize)]
struct ViewInfo {
    bytes: usize,
    error_deg: Option<f64>,
    bytes_per_player_s: f64,
    /// Set if this is another's recording, seen from the killer's eyes.
    #[serde(skip_serializing_if = "Option::is_none")]
    caveat: Option<String>,
}

impl ReplayCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            ReplaySubcommand::Record(record) => record.run(),
            ReplaySubcommand::Info { file, json } => {
                let (clip, format) = disk::load_clip(&file)?;
                summarize(&clip, format, json)
            }
            ReplaySubcommand::Export { file, out, width, overwrite, json } => {
                let clip = disk::load_clip(&file)?.0;
                match out {
                    Some(out) if out.extension().is_some_and(|own| own.eq_ignore_ascii_case("gif")) => {
                        let claim = overwrite.door().claim(&out, OutputKind::Work)?;
                        let (gif, outcome) = super::window::kill_cam_gif(clip, width)?;
                        claim.save(&gif)?;
                        match json {
                            true => print_json(&json!({"file": out.to_string_lossy(), "bytes": gif.len()})),
                            false => print(format!("{}: {outcome}", out.display())),
                        }
                    }
                    _ if width.is_some() => {
                        Err(Failure::usage("--width is for a GIF; give --out a name that ends in .gif"))
                    }
                    Some(out) => {
                        let claim = overwrite.door().claim(&out, OutputKind::ClipJson)?;
                        Ok(claim.save(json::document(&clip).to_string())?)
                    }
                    None => print(json::document(&clip)),
                }
            }
        }
    }
}

impl RecordCommand {
    fn run(self) -> CommandResult {
        let mut setup = setup::load(&self.preset)?;
        let out = self.overwrite.door().claim(&self.out, OutputKind::Clip)?;
        if let Some(rtt) = self.rtt {
            setup.recordings = [None, None];
            setup.each_link(|link| {
                (link.up.latency_ms, link.down.latency_ms, link.recording) = (rtt as f32 / 2.0, rtt as f32 / 2.0, None);
            });
        }
        let clip = first_kill(&setup, Seed(self.seed), Span::from_secs(self.seconds)).and_then(|mut clips| {
            let whole = clips.take_finished().into_iter().next()?;
            match self.only {
                Some(ClientRole::Killer) => clips.clip_alone(whole.killer),
                Some(ClientRole::Victim) => clips.clip_alone(whole.victim),
                None => Some(whole),
            }
        });
        let clip = clip.ok_or_else(|| {
            Failure::failed(format!(
                "{}: nobody died in {} s of play, so there is no kill to record",
                self.preset,
                LONGEST_DUEL.secs()
            ))
        })?;
        out.save(file::write(&clip))?;
        summarize(&clip, file::FORMAT, self.json)
    }
}

fn view_info(clip: &Clip, role: Role) -> Option<ViewInfo> {
    let source = clip.source(role)?;
    let bytes = clip.track(clip.viewer(role)).map_or(0, file::motion_bytes);
    let rate = bytes as f64 / clip.duration().secs() / clip.players().len().max(1) as f64;
    let error_deg = clip.error_deg(role).map(|error| (f64::from(error) * 1e6).round() / 1e6);
    Some(ViewInfo {
        bytes,
        error_deg,
        bytes_per_player_s: (rate * 10.0).round() / 10.0,
        caveat: PictureSource::caveat(source),
    })
}

fn summarize(clip: &Clip, format: u16, as_json: bool) -> CommandResult {
    let [killer, victim, server] = Role::ALL.map(|role| view_info(clip, role));
    let (duration_s, players, shots) = (clip.duration().secs(), clip.players().len(), clip.events.shots.len());
    if as_json {
        return print_json(&json!({
            "format": format,
            "title": clip.title,
            "duration_s": duration_s,
            "players": players,
            "shots": shots,
            "kills": clip.events.kills.len(),
            "views": {"killer": killer, "victim": victim, "server": server},
        }));
    }
    print(format!("{}: format {format}, {duration_s:.2} s, {players} players, {shots} shots", clip.title))?;
    clip.focused_shot().map(|shot| print(shot.sentence())).transpose()?;
    let rows = Role::ALL.iter().zip([&killer, &victim, &server]).filter_map(|(role, info)| {
        let info = info.as_ref()?;
        let error = info.error_deg.map_or("-".to_owned(), |error| format!("{error:.3}"));
        Some(vec![role.name().to_owned(), info.bytes.to_string(), format!("{:.0}", info.bytes_per_player_s), error])
    });
    print("")?;
    print_table(&["view", "motion bytes", "a player-second", "error °"], &rows.collect::<Vec<_>>())?;
    killer.and_then(|info| info.caveat).map_or(Ok(()), print)
}
