//! The time of the editor's frames at 144 a second, in play and while a number is dragged.
//!
//! The editor's own work is the simulation, every pane, the viewports' draw lists and GPU commands, and tessellation. It
//! is timed on a device that draws nothing, and the Range also on this machine's adapter, up to the finished picture.
//! `HITLAB_BENCH_SCENARIO` names a scenario file to play in place of the default one.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eframe::egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use hitlab::HeadlessEditor;

const SIZE: [u32; 2] = [1920, 1080];
const FRAME_S: f64 = 1.0 / 144.0;
/// Long enough for the charts, the timeline and the shot list to be as full as they get.
const PLAYED: Duration = Duration::from_secs(60);
const WARM_UP: u32 = 30;
const FRAMES: u32 = 600;
/// How far the drag goes to each side, in points.
const SWING: f32 = 20.0;

#[derive(Clone, Copy, PartialEq)]
enum Hands {
    Off,
    /// The workspace's first number is dragged back and forth.
    Dragging,
    /// An event comes in every frame, so that no pane rests. It is the baseline.
    Waking,
}

/// In ms, sorted.
struct FrameTimes {
    own: Vec<f64>,
    /// By the wall clock, until the adapter has drawn the whole window.
    whole: Vec<f64>,
}

/// `None` for a drag in a workspace that shows no number which changes the game.
fn frame_times(workspace: &str, gpu: &RenderState, hands: Hands) -> Option<FrameTimes> {
    let scenario = std::env::var_os("HITLAB_BENCH_SCENARIO").map(PathBuf::from);
    let mut editor = HeadlessEditor::new(workspace, gpu, SIZE).expect("the editor has this workspace");
    scenario.inspect(|file| editor.open(file));
    editor.play(PLAYED);
    let field = if hands == Hands::Dragging { editor.first_number()? } else { Pos2::ZERO };
    let (edits, mut times) = (editor.edits(), FrameTimes { own: Vec::new(), whole: Vec::new() });
    for number in 0..WARM_UP + FRAMES {
        let events = match (hands, number) {
            (Hands::Off, _) => Vec::new(),
            (Hands::Waking, _) => vec![Event::WindowFocused(true)],
            (Hands::Dragging, 1) => {
                let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
                vec![Event::PointerButton { pos: field, button, pressed: true, modifiers }]
            }
            (Hands::Dragging, _) => vec![Event::PointerMoved(field + vec2(SWING * (number as f32 / 12.0).sin(), 0.0))],
        };
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32)));
        let time = Some(10.0 + f64::from(number) * FRAME_S);
        let input = RawInput { screen_rect, time, events, predicted_dt: FRAME_S as f32, ..RawInput::default() };
        let (began, started) = (Instant::now(), ThreadTime::now());
        let (output, primitives) = black_box(editor.frame(input));
        let own = started.elapsed();
        editor.present(output, &primitives);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the adapter finishes the frame");
        if number >= WARM_UP {
            times.own.push(own.as_secs_f64() * 1e3);
            times.whole.push(began.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.own.sort_by(f64::total_cmp);
    times.whole.sort_by(f64::total_cmp);
    (hands != Hands::Dragging || editor.edits() > edits + u64::from(FRAMES / 20)).then_some(times)
}

/// It checks and records every command as a real device does, and draws nothing.
fn null_device() -> RenderState {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::NOOP,
        backend_options: wgpu::BackendOptions { noop: wgpu::NoopBackendOptions::enabled(), ..Default::default() },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(RenderState::create(&Default::default(), &instance, None, Default::default()))
        .expect("the null device needs no driver")
}

fn real_device() -> Option<RenderState> {
    let configuration = WgpuConfiguration::default();
    let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
    let created = pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default()));
    created.inspect_err(|error| eprintln!("no graphics adapter: {error}")).ok()
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn summary(times: &[f64]) -> String {
    format!("{:.2} ms, 99 in 100 under {:.2} ms", mean(times), times[times.len() * 99 / 100])
}

fn report(name: &str, workspace: &str, gpu: &RenderState) {
    let baseline = mean(&frame_times(workspace, gpu, Hands::Waking).expect("only a drag can lack times").own);
    println!("{name}: {baseline:.2} ms with every pane awake");
    for (doing, hands) in [("in play", Hands::Off), ("in a drag", Hands::Dragging)] {
        let Some(FrameTimes { own, whole }) = frame_times(workspace, gpu, hands) else { continue };
        println!("  {doing}: {}; {:.2} of that", summary(&own), mean(&own) / baseline);
        if gpu.adapter.get_info().backend != wgpu::Backend::Noop {
            println!("    to the finished picture: {}", summary(&whole));
        }
    }
}

fn main() {
    let (null, real) = (null_device(), real_device());
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let live = HeadlessEditor::live_workspaces().map(|tab| (format!("{tab} with no drawing"), tab, &null));
    let driven = real.iter().map(|gpu| (format!("Range on {}", gpu.adapter.get_info().name), "Range", gpu));
    for (name, workspace, gpu) in live.chain(driven) {
        if wanted.iter().all(|word| name.contains(word)) {
            report(&name, workspace, gpu);
        }
    }
}
