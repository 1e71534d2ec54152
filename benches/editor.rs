//! The CPU time of the editor's frames at 144 a second: the simulation, every pane, the viewports' draw lists and GPU
//! commands, and tessellation. It runs on a device that draws nothing, and the Range also on this machine's adapter.

use std::time::Duration;

use cpu_time::ThreadTime;
use eframe::egui::{Event, Pos2, RawInput, Rect, vec2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use hitlab::HeadlessEditor;

const FRAME_S: f64 = 1.0 / 144.0;
/// Long enough for the charts, the timeline and the shot list to be as full as they get.
const PLAYED: Duration = Duration::from_secs(60);
const WARM_UP: u32 = 30;
const FRAMES: u32 = 600;

#[derive(Clone, Copy, PartialEq)]
enum Panes {
    Resting,
    /// An event comes in every frame, as during a drag.
    Awake,
}

/// Sorted.
fn frame_times(workspace: &str, gpu: &RenderState, panes: Panes) -> Vec<Duration> {
    let mut editor = HeadlessEditor::new(workspace, PLAYED, gpu).expect("the editor has this workspace");
    let mut frame = |number: u32| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let time = Some(f64::from(number) * FRAME_S);
        let events = (panes == Panes::Awake).then_some(Event::WindowFocused(true)).into_iter().collect();
        let input = RawInput { screen_rect, time, events, predicted_dt: FRAME_S as f32, ..RawInput::default() };
        let started = ThreadTime::now();
        let (output, _primitives) = std::hint::black_box(editor.frame(input));
        let took = started.elapsed();
        editor.finish(output);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the adapter finishes the frame");
        took
    };
    let mut times: Vec<Duration> = (0..WARM_UP + FRAMES).map(&mut frame).collect();
    let mut measured = times.split_off(WARM_UP as usize);
    measured.sort_unstable();
    measured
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

fn main() {
    let (null, real) = (null_device(), real_device());
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let live = HeadlessEditor::live_workspaces().map(|workspace| (workspace.to_owned(), workspace, &null));
    let maker = |gpu: &RenderState| gpu.adapter.get_info().name.split(' ').take(1).collect::<String>();
    let driven = real.iter().map(|gpu| (format!("Range on {}", maker(gpu)), "Range", gpu));
    println!(
        "{:<24}{:>10}{:>10}{:>18}{:>20}{:>8}",
        "1920×1080", "median", "mean", "99th percentile", "mean, all awake", "ratio"
    );
    for (name, workspace, gpu) in live.chain(driven).filter(|(name, ..)| wanted.iter().all(|word| name.contains(word)))
    {
        let times = frame_times(workspace, gpu, Panes::Resting);
        let (mean, awake) = (mean_ms(&times), mean_ms(&frame_times(workspace, gpu, Panes::Awake)));
        let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
        println!("{name:<24}{median:>7.2} ms{mean:>7.2} ms{slow:>15.2} ms{awake:>17.2} ms{:>8.2}", mean / awake);
    }
}

fn mean_ms(times: &[Duration]) -> f64 {
    times.iter().sum::<Duration>().as_secs_f64() * 1e3 / times.len() as f64
}
