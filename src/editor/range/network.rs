//! The network panel: strip charts of the players' connections.

use eframe::egui::{Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use hitlab_online::transport::NetPath;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::body::{PlayerId, SHOOTER};

use super::refusals;
use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::live_game::{NetHistory, NetReading, Online};
use crate::editor::ui;
use crate::editor::ui::{Plot, PlotAxis, Series, color, font, space};
use crate::editor::viewport::player_color;

const NARROWEST: f32 = 160.0;
const LOWEST: f32 = 50.0;
/// With less room than this, the legend gives way to the refusals.
const LEGEND_ENTRY: f32 = 70.0;
const CLOCK_ERROR: &str = "Clock error";

type Measure = fn(&NetReading) -> f64;

struct NetworkChart {
    title: &'static str,
    unit: &'static str,
    help: &'static str,
    /// The axis reaches at least this far, so that noise does not fill the chart.
    reach: [f64; 2],
    /// The first is the headline. A second is dashed.
    lines: &'static [(&'static str, Measure)],
}

const CHARTS: [NetworkChart; 6] = [
    NetworkChart {
        title: "Ping",
        unit: "ms",
        help: "As each client measures it: the median of the last second's pings.",
        reach: [0.0, 100.0],
        lines: &[("", |reading| reading.stats.round_trip.ms())],
    },
    NetworkChart {
        title: "Loss",
        unit: "%",
        help: "The share of the last second's packets that the link lost, both ways together.",
        reach: [0.0, 5.0],
        lines: &[("", |reading| reading.loss_percent())],
    },
    NetworkChart {
        title: "Buffers",
        unit: "ms",
        help: "Solid: how far the newest snapshot is ahead of what is drawn; below zero the client extrapolates. \
               Dashed: how much input is waiting on the server. Each is the least of the last second's ten samples.",
        reach: [0.0, 50.0],
        lines: &[
            (" snapshots", |reading| reading.lowest(|stats| stats.buffered).ms()),
            (" input", |reading| reading.lowest(|stats| stats.input_margin).ms()),
        ],
    },
    NetworkChart {
        title: "Corrections",
        unit: "/s",
        help: "How often the server's answer moved a player from where the client had predicted.",
        reach: [0.0, 4.0],
        lines: &[("", |reading| reading.per_second(|stats| stats.corrections))],
    },
    NetworkChart {
        title: CLOCK_ERROR,
        unit: "ms",
        help: "The client's idea of the server's time, minus the truth.",
        reach: [-1.0, 1.0],
        lines: &[("", |reading| reading.stats.clock_error.ms())],
    },
    NetworkChart {
        title: "Bandwidth",
        unit: "kB/s",
        help: "Solid: from the server. Dashed: to it. Without the 28 bytes of UDP and IP headers in each \
               packet. Online it counts QUIC's and the lobby's bytes too.",
        reach: [0.0, 5.0],
        lines: &[
            (" down", |reading| reading.per_second(|stats| stats.down.bytes) / 1e3),
            (" up", |reading| reading.per_second(|stats| stats.up.bytes) / 1e3),
        ],
    },
];

/// Online nobody knows the true time, so this takes the clock error's place.
const INTERPOLATION: NetworkChart = NetworkChart {
    title: "Drawn behind",
    unit: "ms",
    help: "How far behind the snapshots' usual arrival the other players are drawn.",
    reach: [0.0, 50.0],
    lines: &[("", |reading| reading.stats.drawn_behind.ms())],
};

/// The dishonest client's switch, the count of refusals, and the legend of all the charts. Laid out from the right.
pub fn controls(ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>) {
    refusals::controls(ui, game, scenarios);
    if let Some((_, me)) = game.online().filter(|_| game.is_online()).and_then(Online::lobby) {
        let ink = if me.path == NetPath::Relayed { color::WARN } else { color::GOOD };
        ui.add_space(space::GAP);
        ui::chip(ui, &format!("Path: {}", me.path.name()), ink).on_hover_text(me.path.meaning());
    }
    for (player, _) in game.networks().into_iter().rev() {
        if ui.available_width() < LEGEND_ENTRY {
            return;
        }
        ui.add_space(space::GAP);
        ui::swatch(ui, player_color(player), &game.player_name(player));
    }
    if ui.available_width() < LEGEND_ENTRY {
        return;
    }
    ui.add_space(space::GAP);
    ui.label(
        RichText::new(format!("Last {} s", NetHistory::LENGTH.secs())).font(font::small()).color(color::TEXT_WEAK),
    );
}

pub fn show(ui: &mut Ui, game: &LiveGame) {
    let room = ui.available_size() - vec2(2.0 * space::PAD, space::GAP);
    let fits = |across: &usize| room.x / *across as f32 >= NARROWEST;
    let tall_enough = |across: &usize| room.y / (CHARTS.len() / across) as f32 >= LOWEST;
    let choices = [3, 6, 2].into_iter().filter(fits);
    let across = choices.clone().find(tall_enough).or(choices.max()).unwrap_or(1);
    let rows = CHARTS.len() / across;
    let cell = vec2((room.x + space::PAD) / across as f32, (room.y / rows as f32).max(LOWEST));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (_, grid) = ui.allocate_space(vec2(room.x, cell.y * rows as f32 + space::TIGHT));
        for (index, chart) in CHARTS.iter().enumerate() {
            let corner =
                grid.min + vec2(space::PAD, 5.0) + cell * vec2((index % across) as f32, (index / across) as f32);
            let rect = Rect::from_min_size(corner.round(), (cell - vec2(space::PAD, 2.0)).floor());
            let chart = if chart.title == CLOCK_ERROR && game.is_online() { &INTERPOLATION } else { chart };
            chart.show(&mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect)), game);
        }
    });
}

impl NetworkChart {
    fn show(&self, ui: &mut Ui, game: &LiveGame) {
        let x = PlotAxis::new("Time", "s").range(-NetHistory::LENGTH.secs(), 0.0);
        let y = PlotAxis::new(self.title, self.unit).include(self.reach[0]).include(self.reach[1]);
        // The shooter's lines go on top.
        let series = game.networks().into_iter().rev().flat_map(|(player, history)| self.series(game, player, history));
        let latest =
            game.network(game.controlled().unwrap_or(SHOOTER)).latest().map(|reading| self.lines[0].1(&reading));
        let headline = latest.map_or_else(String::new, |value| format!("{value:.1}").replace("-0.0", "0.0"));
        let height = ui.available_height();
        Plot::new(self.title, x, y)
            .compact()
            .help(self.help)
            .headline(headline)
            .all_series(series)
            .height(height)
            .show(ui);
    }

    fn series(&self, game: &LiveGame, player: PlayerId, history: &NetHistory) -> impl Iterator<Item = Series> {
        let now = game.now();
        self.lines.iter().enumerate().map(move |(index, (suffix, measure))| {
            let readings = history.readings().filter(|reading| now - reading.at <= NetHistory::LENGTH);
            let points = readings.map(|reading| [(reading.at - now).secs(), measure(&reading)]);
            let line =
                Series::line(format!("{}{suffix}", game.player_name(player)), points).color(player_color(player));
            let line = line.size(if player == SHOOTER { 1.3 } else { 1.0 });
            if index > 0 { line.dashed() } else { line }
        })
    }
}
