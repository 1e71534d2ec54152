//! `hitlab advise`: the tick rate, interpolation and rewind cap to ship.

use std::path::{Path, PathBuf};

use hitlab_import::text::Decoded;
use hitlab_lab::advice::{AdviceError, AdvicePage, AdviceRequest, NetcodeChoice, Requirements, advise};
use hitlab_lab::harness::{Runner, USUAL_SEED};
use hitlab_schema::{Asset, document};
use hitlab_sim::assets::scenario::Scenario;
use indicatif::{ProgressBar, ProgressStyle};

use super::number::within;
use super::output::{CommandResult, Failure, interrupted, note, print, print_json, print_table};
use super::overwrite::Overwrite;
use crate::platform::disk::{self, DiskDoor, DiskError, OutputClaim, OutputKind};
use crate::platform::{populations, setup, stopwatch};

const LINE_WIDTH: usize = 100;
const BOUNDS: &str = "What must hold";

#[derive(clap::Args)]
pub struct AdviseCommand {
    /// The players to serve: a built-in population, or a file.
    #[arg(long, value_name = "NAME")]
    population: PathBuf,
    /// The scenario to start from: built-in, or a file.
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: PathBuf,
    /// The share of hits at a target's outline that must register, from 0 to 1.
    #[arg(long, value_name = "S", value_parser = within(0.0..=1.0), help_heading = BOUNDS)]
    min_rate: f64,
    /// The furthest behind cover that a player may be hit, in meters.
    #[arg(long, value_name = "M", value_parser = within(0.0..=100.0), help_heading = BOUNDS)]
    max_depth: Option<f64>,
    /// The most that the server may send to each player, in kB/s.
    #[arg(long, value_name = "KB_PER_S", value_parser = within(0.0..=1e6), help_heading = BOUNDS)]
    max_bandwidth: Option<f64>,
    /// The most time of one core that the server may take for each second of a match, in ms.
    #[arg(long, value_name = "MS", value_parser = within(0.0..=1e6), help_heading = BOUNDS)]
    max_server_ms: Option<f64>,
    /// The tick rates to try, in Hz [default: the scenario's, with half and twice that].
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = within(5.0f32..=512.0))]
    tick: Vec<f32>,
    /// Measure bandwidth and server time in a match of this many [default: the scenario's players].
    #[arg(long, value_name = "N", value_parser = within(2u8..=32))]
    players: Option<u8>,
    /// Shots for each group at each setting of the search. Twice as many confirm the result.
    #[arg(long, value_name = "N", value_parser = within(20u64..=10_000))]
    shots: Option<u64>,
    /// The same seed gives the same advice.
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
    /// How many threads to use [default: one for each core].
    #[arg(long, value_name = "N", value_parser = within(1usize..=1024))]
    threads: Option<usize>,
    /// Write the advice as a self-contained page.
    #[arg(long, value_name = "F.html")]
    html: Option<PathBuf>,
    /// Write the scenario with the recommended settings.
    #[arg(long, value_name = "SCENARIO.ron")]
    out: Option<PathBuf>,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl AdviseCommand {
    pub fn run(self) -> CommandResult {
        let request = AdviceRequest {
            setup: setup::load(&self.preset)?,
            population: populations::load(&self.population)?,
            requirements: Requirements {
                min_rate: self.min_rate,
                max_depth_m: self.max_depth,
                max_down_kb_per_s: self.max_bandwidth,
                max_server_ms_per_s: self.max_server_ms,
            },
            ticks_hz: self.tick,
            players: self.players,
            shots: self.shots,
            seed: self.seed,
        };
        let mut door = self.overwrite.door();
        let html = self.html.map(|path| door.claim(&path, OutputKind::Report)).transpose()?;
        let out = self.out.map(|path| ScenarioOutput::claim(&self.preset, &path, &mut door)).transpose()?;

        let stopwatch = stopwatch::start();
        let runner = Runner { threads: self.threads, keeps_shots: false, cancel: interrupted(), stopwatch: &stopwatch };
        let bar = ProgressBar::new(1000).with_style(ProgressStyle::with_template("Searching {wide_bar} {percent}%")?);
        let advice = advise(&request, &runner, &|share| bar.set_position((share * 1000.0) as u64));
        bar.finish_and_clear();
        let advice = advice.map_err(|error| match error {
            AdviceError::Cancelled => Failure::Interrupted("Interrupted. Nothing was written.".to_owned()),
            AdviceError::TooManyTicks(_) => Failure::usage(format!("--tick: {error}")),
            other => other.into(),
        })?;
        note(format_args!("Searched in {:.1} s", stopwatch().secs()));

        let page = AdvicePage::of(&advice);
        let paged = html.map_or(Ok(()), |html| Ok(html.save(page.html())?));
        let saved = out.zip(advice.recommended()).map_or(Ok(()), |(out, tried)| out.save(tried.choice));
        let printed = if self.json { print_json(&advice.json()) } else { print_page(&page) };
        paged.and(saved)?;
        // A closed pipe must not turn a failure into a success.
        if page.holds { printed } else { Err(Failure::failed(format!("{}. {}", page.headline, page.summary))) }
    }
}

/// Where the changed scenario goes, with the comments and layout of the one that it started from.
struct ScenarioOutput {
    claim: OutputClaim,
    start: Decoded,
}

impl ScenarioOutput {
    fn claim(preset: &Path, out: &Path, door: &mut DiskDoor) -> Result<Self, DiskError> {
        let source = disk::locate_typed::<Scenario>(preset)?;
        let (file, mut start) = source.text_to_revise::<Scenario>(preset)?;
        start.text = disk::moved::<Scenario>(&start.text, source.folder(), out.parent().unwrap_or(Path::new("")));
        Ok(Self { claim: door.revise(&file, out, OutputKind::Work)?, start })
    }

    fn save(self, choice: NetcodeChoice) -> CommandResult {
        let (mut scenario, wrote) =
            (Scenario::from_text(&self.start.text)?, format!("Wrote {}", self.claim.path().display()));
        choice.apply(&mut scenario.netcode);
        self.claim.save(self.start.encoding.encode(&document::patch(&self.start.text, &scenario)?))?;
        note(wrote);
        Ok(())
    }
}

fn print_page(page: &AdvicePage) -> CommandResult {
    print(format_args!("{}\n{}\n\n{}\n", page.headline, page.subject, wrapped(&page.summary)))?;
    for figure in &page.figures {
        print(format_args!("  {:<20}{:>7} {:<6}{}", figure.label, figure.value, figure.unit, figure.note))?;
    }
    print(format_args!("\n{}", AdvicePage::COMPLAINTS))?;
    if page.complaints.is_empty() {
        print(AdvicePage::NO_COMPLAINTS)?;
    }
    page.complaints.iter().try_for_each(|(who, why)| print(wrapped(&format!("- {who}. {why}"))))?;
    for (title, table) in [(AdvicePage::OPTIONS, &page.options), (AdvicePage::GROUPS, &page.groups)] {
        print(format_args!("\n{title}"))?;
        print_table(&table.header, &table.texts())?;
    }
    print(format_args!("\n{}\n{}", AdvicePage::METHOD, wrapped(&page.method)))
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < LINE_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
