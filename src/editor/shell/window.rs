//! The native window around the editor.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{self, IconData, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::{SurfaceConfig, WgpuSetup};
use eframe::wgpu::{Backends, PresentMode};

use super::device_loss::DeviceWatch;
use super::{Editor, Folders};
use crate::editor::ui::color;
use crate::editor::workspace::Command;

/// How often a window is tried after the graphics device was lost, and the wait before each try.
const REOPENINGS: u32 = 30;
const REOPEN_AFTER: Duration = Duration::from_secs(1);
/// A device that lasted this long has worked, and the tries start over.
const WORKED_FOR: Duration = Duration::from_secs(30);
/// The adapter that looks best may have a driver that cannot open it, and one of these may still work.
pub(super) const FALLBACKS: [Backends; 3] = [Backends::VULKAN, Backends::DX12, Backends::GL];
const WITHOUT_A_WINDOW: &str = "The benchmarks need no display or graphics adapter: try `hitlab bench hitreg`.";

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "Hitlab cannot open a window: {0}\nRun it in a desktop session, or under `xvfb-run`. On Debian and Ubuntu it \
         needs the packages libxkbcommon-x11-0, libxcursor1 and libxi6 (and xvfb for a virtual display).\n{WITHOUT_A_WINDOW}"
    )]
    NoDisplay(String),
    #[error(
        "Hitlab found no graphics adapter to draw with: {0}\nInstall your graphics card's Vulkan, Metal or DirectX 12 \
         driver. On Debian and Ubuntu, the packages mesa-vulkan-drivers and libvulkan1 also draw without a card.\n{WITHOUT_A_WINDOW}"
    )]
    NoAdapter(String),
    #[error("The graphics device was lost, and none could be opened again. Unsaved edits come back at the next start.")]
    DeviceLost,
}

/// Runs the editor until its window closes, and opens `files` in it.
pub fn run(files: Vec<PathBuf>) -> Result<(), WindowError> {
    run_with(|editor| files.into_iter().for_each(|file| editor.emit(Command::Open(file))))
}

/// Calls `begin` before the first frame. The editor outlives its window, which is made anew if its device is lost.
pub fn run_with(begin: impl FnOnce(&mut Editor)) -> Result<(), WindowError> {
    let unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(unset) {
        return Err(WindowError::NoDisplay("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".into()));
    }
    let (context, mut begin, mut editor) = (egui::Context::default(), Some(begin), None);
    let mut fallbacks = FALLBACKS.into_iter();
    let (mut tries, mut only, mut first_error) = (0, None, None);
    while tries <= REOPENINGS {
        let opened = Instant::now();
        match show(&context, only, &mut editor, &mut begin) {
            Ok(Closing::Asked) => return Ok(()),
            Err(error) if editor.is_none() => {
                tracing::warn!(?only, "{error}");
                only = fallbacks.next().filter(|_| matches!(error, WindowError::NoAdapter(_)));
                let error = first_error.take().unwrap_or(error);
                if only.is_none() {
                    return Err(error);
                }
                first_error = Some(error);
                continue;
            }
            Ok(Closing::DeviceLost) if opened.elapsed() > WORKED_FOR => tries = 0,
            Ok(Closing::DeviceLost) | Err(_) => tries += 1,
        }
        std::thread::sleep(REOPEN_AFTER);
    }
    // An editor that is dropped takes its unsaved clips to have been given up. Its journals stay, as after a crash.
    std::mem::forget(editor);
    Err(WindowError::DeviceLost)
}

#[derive(Clone, Copy)]
enum Closing {
    Asked,
    DeviceLost,
}

/// Runs one window. The first makes the editor, and calls `begin` on it.
fn show(
    context: &egui::Context,
    only: Option<Backends>,
    editor: &mut Option<Editor>,
    begin: &mut Option<impl FnOnce(&mut Editor)>,
) -> Result<Closing, WindowError> {
    let viewport = ViewportBuilder::default()
        .with_title("Hitlab")
        .with_app_id("hitlab")
        .with_icon(icon())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([960.0, 560.0])
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    restrict(&mut options.wgpu_options.wgpu_setup, only);
    let mut closing = Closing::Asked;
    let why = &mut closing;
    let create: eframe::AppCreator = Box::new(move |creation| {
        let adapter = creation.wgpu_render_state.as_ref().map(|gpu| gpu.adapter.get_info());
        let adapter = adapter.map(|it| format!("{} ({}, {})", it.name, it.backend, it.driver_info));
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            system = std::env::consts::OS,
            adapter,
            "the editor opened"
        );
        let (context, gpu) = (&creation.egui_ctx, &creation.wgpu_render_state);
        let device = gpu.as_ref().map_or_else(DeviceWatch::default, |gpu| DeviceWatch::start(context, &gpu.device));
        let editor = editor.get_or_insert_with(|| Editor::new(context, gpu.clone(), Folders::user()));
        match begin.take() {
            Some(begin) => begin(editor),
            None => editor.change_device(context, gpu.clone()),
        }
        Ok(Box::new(Window {
            editor,
            device,
            closing: why,
            opened_s: context.input(|input| input.time),
            last_frame: Instant::now(),
        }))
    });
    let ran = eframe::run_native_ext("hitlab", options, Some(context.clone()), create);
    ran.map(|()| closing).map_err(|error| match error {
        eframe::Error::Wgpu(error) => WindowError::NoAdapter(error.to_string()),
        // The window library puts its own source position before the cause.
        other => WindowError::NoDisplay(other.to_string().rsplit(": ").next().unwrap_or_default().to_owned()),
    })
}

/// Within what `WGPU_BACKEND` allows.
pub(super) fn restrict(setup: &mut WgpuSetup, only: Option<Backends>) {
    if let (Some(only), WgpuSetup::CreateNew(setup)) = (only, setup) {
        setup.instance_descriptor.backends &= only;
    }
}

struct Window<'a> {
    editor: &'a mut Editor,
    device: DeviceWatch,
    closing: &'a mut Closing,
    /// The editor's time when this window opened. Each window counts from zero.
    opened_s: f64,
    last_frame: Instant,
}

impl eframe::App for Window<'_> {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.time = input.time.map(|time| time + self.opened_s);
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.device.is_lost() && !self.editor.may_close {
            *self.closing = Closing::DeviceLost;
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        // A minimized window can be closed too, and is given no frame to object in.
        self.editor.guard_closing(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if self.device.is_lost() {
            return;
        }
        let preferences = self.editor.session.preferences;
        let present_mode = if preferences.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        let surface = SurfaceConfig { present_mode, ..SurfaceConfig::LOW_LATENCY };
        if frame.wgpu_surface_config() != Some(surface) {
            frame.set_wgpu_surface_config(surface);
        }
        if let Some(fps) = preferences.frame_cap_fps {
            std::thread::sleep((Duration::from_secs(1) / fps).saturating_sub(self.last_frame.elapsed()));
        }
        let took_ms = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32() * 1e3;
        // After a rest, the time since the last frame says nothing of how long a frame takes.
        if ui.ctx().requested_repaint_last_pass() {
            let smoothed = self.editor.frame_ms.get_or_insert(took_ms);
            *smoothed += (took_ms - *smoothed) * 0.1;
        }
        // A device that is lost in the middle of a frame can fail in any way.
        if let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| self.editor.frame(ui)))
            && !self.device.is_lost()
        {
            panic::resume_unwind(cause);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        color::PANEL.to_normalized_gamma_f32()
    }
}

/// The largest picture of the program's icon, which is a PNG file and comes last.
fn icon() -> IconData {
    const ICON: &[u8] = include_bytes!("../../../assets/hitlab.ico");
    let start = ICON.windows(4).rposition(|bytes| bytes == b"\x89PNG").expect("the icon holds a PNG file");
    eframe::icon_data::from_png_bytes(&ICON[start..]).expect("the icon's PNG file is whole")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_window_takes_the_largest_picture_of_the_icon() {
        let icon = super::icon();
        assert_eq!((icon.width, icon.height), (256, 256));
    }
}
