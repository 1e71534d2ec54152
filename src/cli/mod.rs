//! Arguments in, text or JSON out.

mod address;
mod advise;
mod aim;
mod bench;
mod character;
mod check;
mod cloud;
#[cfg(any(feature = "windowed", all(windows, feature = "editor")))]
mod desktop;
mod hub;
#[cfg(test)]
#[path = "tests/in_process.rs"]
pub mod in_process;
mod init;
mod listen;
mod map;
mod matches;
mod model;
mod number;
mod online;
mod output;
mod overwrite;
mod population;
mod replay;
mod sdk;
mod shots;
mod soak;
mod study;
mod trace;
mod weapon;
mod window;

#[cfg(not(windows))]
use std::env::args_os as typed_words;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use output::CommandResult;
// The shells of Windows leave `*.ron` for the program to expand.
#[cfg(windows)]
use wild::args_os as typed_words;

use crate::platform::{disk, log, user_folders};

/// A lab for shooter netcode, weapons and aim assist. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "hitlab", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// Files or folders to open in the editor.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Run a benchmark over a sweep of settings.
    Bench(Box<bench::BenchCommand>),
    /// Compare saved runs.
    Compare(bench::CompareCommand),
    /// Find the tick rate, interpolation and rewind cap to ship for a population.
    Advise(advise::AdviseCommand),
    /// Make a population from a table of players' pings, or from recordings.
    Population(population::PopulationCommand),
    /// Split one shot's and one peek's delay into an engine's stages.
    Waterfall(Box<bench::WaterfallCommand>),
    /// Fit an engine's stages to measurements of your own build.
    Calibrate(Box<bench::CalibrateCommand>),
    /// Check any file that Hitlab reads.
    Check(check::Check),
    /// Summarize a latency recording.
    Trace(trace::TraceCommand),
    /// Measure or edit a weapon.
    Weapon(weapon::WeaponCommand),
    /// Keep weapons as they are under a name, and compare them with it later.
    Baseline(weapon::BaselineCommand),
    /// Measure, tune or export an aim profile.
    Aim(aim::AimCommand),
    /// Have testers play two aim profiles or weapons blind, and pool their results.
    Study(study::StudyCommand),
    /// Import a game's character, and measure or export its hitboxes.
    Character(character::CharacterCommand),
    /// Describe or pose a glTF, GLB, FBX or OBJ model.
    Model(model::ModelCommand),
    /// Import a level, and measure its sight lines and angles.
    Map(map::MapCommand),
    /// Record or describe a kill cam.
    Replay(replay::ReplayCommand),
    /// Judge the shots of any engine's log again.
    Shots(shots::ShotsCommand),
    /// Log the shots of a running game, and send it your weapons and aim profiles.
    Listen(listen::Listen),
    /// Write out the logger that sends your engine's shots to Hitlab.
    Sdk(sdk::SdkCommand),
    /// Let bots play a match to its end.
    Match(matches::Match),
    /// Run a dedicated server.
    Serve(online::Serve),
    /// Open the editor and join a server.
    Join(online::Join),
    /// Join a server as a scripted player.
    Bot(online::BotCommand),
    /// Run a hub: a relay, friends, parties, quick match and cloud saves for your playtests.
    Hub(hub::HubCommand),
    /// Keep a folder on a hub, and share it between your machines.
    Cloud(cloud::CloudCommand),
    /// Put the netcode through a storm of faults, and check what must always hold.
    Soak(soak::Soak),
    /// Write out the built-in weapons and presets, to edit.
    Init(init::Init),
    /// Draw a workspace of the editor to a PNG file.
    Screenshot(window::Screenshot),
}

/// Runs the `hitlab` program on this process's arguments.
///
/// The exit code is 0 for success, 1 for a failed check or a bad file, and 2 for bad usage.
pub fn run() -> ExitCode {
    begin_process();
    let arguments = Arguments::parse_from(typed_words());
    #[cfg(all(windows, feature = "editor"))]
    if arguments.opens_a_window() && crate::platform::windows::console::is_own() {
        crate::platform::windows::console::close();
        return desktop::run(|| dispatch(arguments));
    }
    // It holds for the whole process, so it stays out of `dispatch`, which tests call beside an editor.
    if !arguments.opens_a_window() && !matches!(arguments.command, Some(CliCommand::Screenshot(_))) {
        disk::begin_command(|words| output::note(words));
    }
    output::exit_code(dispatch(arguments))
}

/// Runs the `hitlab-editor` program, which has nowhere to print and so only opens the editor.
#[cfg(feature = "windowed")]
#[doc(hidden)]
pub fn run_windowed() -> ExitCode {
    begin_process();
    desktop::run(|| match Arguments::try_parse_from(typed_words()) {
        Ok(arguments) if arguments.opens_a_window() => dispatch(arguments),
        _ => Err(output::Failure::usage(
            "hitlab-editor opens the editor, with any files or invite that you give it.\n\nFor the commands, run \
             `hitlab --help` in a terminal.",
        )),
    })
}

fn begin_process() {
    if let Some(folder) = user_folders::data() {
        log::start(&folder);
    }
    #[cfg(windows)]
    crate::platform::windows::timers::sharpen();
}

impl Arguments {
    fn opens_a_window(&self) -> bool {
        matches!(self.command, None | Some(CliCommand::Join(_)))
    }
}

/// Every command and flag, for the tests that must cover them all.
#[doc(hidden)]
pub fn command_line() -> clap::Command {
    Arguments::command()
}

fn dispatch(arguments: Arguments) -> CommandResult {
    match arguments.command {
        None => window::open_editor(arguments.files),
        Some(CliCommand::Bench(command)) => command.run(),
        Some(CliCommand::Compare(command)) => command.run(),
        Some(CliCommand::Advise(command)) => command.run(),
        Some(CliCommand::Population(command)) => command.run(),
        Some(CliCommand::Waterfall(command)) => command.run(),
        Some(CliCommand::Calibrate(command)) => command.run(),
        Some(CliCommand::Check(command)) => command.run(),
        Some(CliCommand::Trace(command)) => command.run(),
        Some(CliCommand::Weapon(command)) => command.run(),
        Some(CliCommand::Baseline(command)) => command.run(),
        Some(CliCommand::Aim(command)) => command.run(),
        Some(CliCommand::Study(command)) => command.run(),
        Some(CliCommand::Character(command)) => command.run(),
        Some(CliCommand::Model(command)) => command.run(),
        Some(CliCommand::Map(command)) => command.run(),
        Some(CliCommand::Replay(command)) => command.run(),
        Some(CliCommand::Shots(command)) => command.run(),
        Some(CliCommand::Listen(command)) => command.run(),
        Some(CliCommand::Sdk(command)) => command.run(),
        Some(CliCommand::Match(command)) => command.run(),
        Some(CliCommand::Serve(command)) => command.run(),
        Some(CliCommand::Join(command)) => command.run(),
        Some(CliCommand::Bot(command)) => command.run(),
        Some(CliCommand::Hub(command)) => command.run(),
        Some(CliCommand::Cloud(command)) => command.run(),
        Some(CliCommand::Soak(command)) => command.run(),
        Some(CliCommand::Init(command)) => command.run(),
        Some(CliCommand::Screenshot(command)) => command.run(),
    }
}
