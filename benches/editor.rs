//! The CPU time of the editor's frames at 144 a second: the simulation, every pane, the viewports' draw lists and their
//! hand-over to the driver, and tessellation. The wait for the GPU is left out. It needs a graphics adapter and no display.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use eframe::egui::{self, Event, Pos2, RawInput, Rect, vec2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::PollType;
use hitlab::internal::editor::shell::{Command, Editor, Folders, NetHistory, Tab, screenshot};
use hitlab::internal::editor::ui::headless;

const FRAME_S: f64 = 1.0 / 144.0;
const WARM_UP: u32 = 30;
const FRAMES: u32 = 600;

struct Case<'a> {
    name: String,
    tab: Tab,
    gpu: Option<&'a RenderState>,
    /// An event in every frame, as during a drag, so that no pane rests.
    is_awake: bool,
}

/// Sorted.
fn frame_times(&Case { tab, gpu, is_awake, .. }: &Case) -> Vec<Duration> {
    let context = egui::Context::default();
    let mut editor = Editor::new(&context, gpu.cloned(), Folders::default());
    editor.emit(Command::GoTo(tab));
    // Until the charts, the timeline and the shot list are as full as they get.
    editor.session().run_for(NetHistory::LENGTH * 3);
    let mut frame = |number: u32| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let time = Some(f64::from(number) * FRAME_S);
        let events = is_awake.then_some(Event::WindowFocused(true)).into_iter().collect();
        let input = RawInput { screen_rect, time, events, predicted_dt: FRAME_S as f32, ..RawInput::default() };
        let started = ThreadTime::now();
        let mut output = context.run_ui(input, |ui| editor.frame(ui));
        black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let took = started.elapsed();
        if let Some(gpu) = gpu {
            headless::upload_textures(gpu, &mut output);
            gpu.device.poll(PollType::wait_indefinitely()).expect("the adapter finishes the frame");
        }
        output.drop_without_applying_deltas();
        took
    };
    let mut times: Vec<Duration> = (0..WARM_UP + FRAMES).map(&mut frame).collect();
    let mut measured = times.split_off(WARM_UP as usize);
    measured.sort_unstable();
    measured
}

fn main() {
    let gpu = screenshot::headless_gpu().inspect_err(|error| eprintln!("{error}")).ok();
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let with_3d = gpu.iter().map(|gpu| ("Range with its viewports".to_owned(), Tab::Range, Some(gpu)));
    let live = Tab::ALL.into_iter().filter(|tab| tab.shows_game());
    println!(
        "{:<30}{:>10}{:>10}{:>18}{:>20}{:>8}",
        "1920×1080", "median", "mean", "99th percentile", "mean, all awake", "ratio"
    );
    for (name, tab, gpu) in with_3d.chain(live.map(|tab| (format!("{} without 3D", tab.name()), tab, None))) {
        let case = Case { name, tab, gpu, is_awake: false };
        if wanted.iter().all(|word| case.name.contains(word)) {
            let times = frame_times(&case);
            let case = Case { is_awake: true, ..case };
            let (name, mean, awake) = (&case.name, mean_ms(&times), mean_ms(&frame_times(&case)));
            let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
            println!("{name:<30}{median:>7.2} ms{mean:>7.2} ms{slow:>15.2} ms{awake:>17.2} ms{:>8.2}", mean / awake);
        }
    }
}

fn mean_ms(times: &[Duration]) -> f64 {
    times.iter().sum::<Duration>().as_secs_f64() * 1e3 / times.len() as f64
}
