//! The native window around the editor.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{self, IconData, ViewportBuilder};
use eframe::egui_wgpu::SurfaceConfig;
use eframe::wgpu::PresentMode;

use super::{Editor, Folders};
use crate::editor::ui::color;
use crate::editor::workspace::Command;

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
}

/// Runs the editor until its window closes, and opens `files` in it.
pub fn run(files: Vec<PathBuf>) -> Result<(), WindowError> {
    run_with(|editor| files.into_iter().for_each(|file| editor.emit(Command::Open(file))))
}

/// Calls `begin` before the first frame.
pub fn run_with(begin: impl FnOnce(&mut Editor)) -> Result<(), WindowError> {
    let unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(unset) {
        return Err(WindowError::NoDisplay("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".into()));
    }
    let viewport = ViewportBuilder::default()
        .with_title("Hitlab")
        .with_app_id("hitlab")
        .with_icon(icon())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([960.0, 560.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        let adapter = creation.wgpu_render_state.as_ref().map(|gpu| gpu.adapter.get_info());
        let adapter = adapter.map(|it| format!("{} ({}, {})", it.name, it.backend, it.driver_info));
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            system = std::env::consts::OS,
            adapter,
            "the editor opened"
        );
        let mut editor = Editor::new(&creation.egui_ctx, creation.wgpu_render_state.clone(), Folders::user());
        begin(&mut editor);
        Ok(Box::new(Window { editor, last_frame: Instant::now() }))
    });
    eframe::run_native("hitlab", options, create).map_err(|error| match error {
        eframe::Error::Wgpu(error) => WindowError::NoAdapter(error.to_string()),
        // The window library puts its own source position before the cause.
        other => WindowError::NoDisplay(other.to_string().rsplit(": ").next().unwrap_or_default().to_owned()),
    })
}

struct Window {
    editor: Editor,
    last_frame: Instant,
}

impl eframe::App for Window {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        // A minimized window can be closed too, and is given no frame to object in.
        self.editor.guard_closing(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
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
        self.editor.frame(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        color::PANEL.to_normalized_gamma_f32()
    }
}

/// A crosshair on a dark disc.
fn icon() -> IconData {
    const SIZE: u32 = 64;
    let pixel = |index: u32| {
        let from_center = egui::vec2((index % SIZE) as f32 - 31.5, (index / SIZE) as f32 - 31.5).abs();
        let radius = from_center.length();
        let arms = if (9.0..27.0).contains(&from_center.max_elem()) { 2.5 - from_center.min_elem() } else { 0.0 };
        let ink = (3.0 - (radius - 20.0).abs()).max(arms).clamp(0.0, 1.0);
        let [red, green, blue, _] = color::HEADER.lerp_to_gamma(color::ACCENT_LIGHT, ink).to_array();
        [red, green, blue, ((32.0 - radius).clamp(0.0, 1.0) * 255.0) as u8]
    };
    IconData { rgba: (0..SIZE * SIZE).flat_map(pixel).collect(), width: SIZE, height: SIZE }
}
