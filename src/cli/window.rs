//! The commands that draw: the editor itself, `screenshot`, and a clip as a GIF.

use std::path::PathBuf;

use hitlab_online::lobby::PlayerName;
use hitlab_online::transport::Invite;
use hitlab_sim::replay::Clip;

use super::output::{CommandResult, Failure};
use super::overwrite::Overwrite;

const SMALLEST: [u32; 2] = [640, 360];
const LARGEST: [u32; 2] = [7680, 4320];

#[derive(Clone, Copy, clap::ValueEnum)]
enum WorkspaceName {
    Range,
    Weapons,
    Character,
    Aim,
    Replay,
    Bench,
    Shots,
    Player,
    Level,
    Start,
}

#[derive(clap::Args)]
pub struct Screenshot {
    /// The workspace to draw.
    #[arg(long, value_enum)]
    workspace: WorkspaceName,
    /// In pixels.
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: [u32; 2],
    /// The file to write.
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    let fits = |sides: &[u32; 2]| (0..2).all(|axis| (SMALLEST[axis]..=LARGEST[axis]).contains(&sides[axis]));
    sides.filter(fits).ok_or_else(|| {
        format!("give a width and height from {}x{} to {}x{}", SMALLEST[0], SMALLEST[1], LARGEST[0], LARGEST[1])
    })
}

#[cfg(feature = "editor")]
impl Screenshot {
    pub fn run(self) -> CommandResult {
        use crate::editor::shell::screenshot;
        use crate::editor::workspace::Tab;
        use crate::platform::disk::{OutputKind, marked_png};
        let out = self.overwrite.door().claim(&self.out, OutputKind::Picture)?;
        let png = screenshot::png(Tab::ALL[self.workspace as usize], self.size)?;
        Ok(out.save(marked_png(&png))?)
    }
}

#[cfg(feature = "editor")]
pub fn open_editor(files: Vec<PathBuf>) -> CommandResult {
    if let Some(invite) = files.iter().filter_map(|file| file.to_str()).find(|text| Invite::is_meant_by(text)) {
        return join(super::address::invite(invite)?, None);
    }
    // A mistyped command would otherwise be taken for a file, and open a window.
    if let Some(missing) = files.iter().find(|file| !file.exists()) {
        let message = format!("{}: no such file or command; see `hitlab --help`", missing.display());
        let named_like_a_file = missing.extension().is_some() || missing.components().count() > 1;
        return Err(if named_like_a_file { Failure::failed(message) } else { Failure::usage(message) });
    }
    Ok(crate::editor::shell::window::run(files)?)
}

#[cfg(feature = "editor")]
pub fn join(invite: Invite, name: Option<PlayerName>) -> CommandResult {
    use crate::editor::live_game::{Online, OnlinePlayer};
    use crate::editor::shell::window;
    use crate::editor::workspace::Command;
    let (server, name) = (crate::platform::udp::resolve(&invite)?, name.unwrap_or_else(|| PlayerName::new("Guest")));
    Ok(window::run_with(|editor| {
        let player = OnlinePlayer::own(name, editor.services.data_folder.as_deref());
        match Online::join(editor.session.game.setup(), player, server, invite) {
            Ok(online) => {
                editor.session.game.set_online(Some(online));
                editor.emit(Command::GoTo(crate::editor::workspace::Tab::Range));
            }
            Err(error) => editor.emit(Command::Notify(crate::editor::ui::Tone::Error, error.to_string())),
        }
    })?)
}

/// The clip as a kill cam to share, and how it came out.
#[cfg(feature = "editor")]
pub fn kill_cam_gif(clip: Clip, width: Option<u32>) -> Result<(Vec<u8>, String), Failure> {
    let mut film = crate::editor::replay::ClipRender::of(clip.into());
    film.width = width.unwrap_or(film.width);
    let gpu = crate::editor::shell::screenshot::headless_gpu()?;
    Ok(film.gif(&gpu, &|_| std::ops::ControlFlow::Continue(()))?)
}

#[cfg(not(feature = "editor"))]
pub fn kill_cam_gif(_clip: Clip, _width: Option<u32>) -> Result<(Vec<u8>, String), Failure> {
    Err(Failure::usage("this build cannot draw: build with the default features to export a GIF"))
}

#[cfg(not(feature = "editor"))]
pub fn join(_invite: Invite, _name: Option<PlayerName>) -> CommandResult {
    open_editor(Vec::new())
}

#[cfg(not(feature = "editor"))]
impl Screenshot {
    pub fn run(self) -> CommandResult {
        open_editor(Vec::new())
    }
}

#[cfg(not(feature = "editor"))]
pub fn open_editor(_files: Vec<PathBuf>) -> CommandResult {
    Err(Failure::usage(
        "this build has no editor: build with the default features to get one, or see `hitlab --help` for the commands",
    ))
}
