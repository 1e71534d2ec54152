//! The network panel: strip charts of both players' connections.

use eframe::egui::{Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};

use crate::editor::shell::{NetHistory, NetReading, Session};
use crate::editor::ui::{self, Axis, Plot, Series, color, font, space};
use crate::editor::viewport::player_color;
use crate::game::body::{PlayerId, SHOOTER, VICTIM};
use crate::judge::record::Refusal;

const NARROWEST: f32 = 160.0;
const LOWEST: f32 = 50.0;

type Measure = fn(&NetReading) -> f64;

struct Chart {
    title: &'static str,
    unit: &'static str,
    help: &'static str,
    /// The axis reaches at least this far, so that noise does not fill the chart.
    reach: [f64; 2],
    /// The first is the headline. A second is dashed.
    lines: &'static [(&'static str, Measure)],
}

const CHARTS: [Chart; 6] = [
    Chart {
        title: "Round trip",
        unit: "ms",
        help: "As each client measures it: the median of the last second's pings.",
        reach: [0.0, 100.0],
        lines: &[("", |reading| reading.stats.round_trip.ms())],
    },
    Chart {
        title: "Loss",
        unit: "%",
        help: "The share of the last second's packets that the link lost, both ways together.",
        reach: [0.0, 5.0],
        lines: &[("", |reading| reading.loss_percent())],
    },
    Chart {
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
    Chart {
        title: "Corrections",
        unit: "/s",
        help: "How often the server's answer moved a player from where the client had predicted.",
        reach: [0.0, 4.0],
        lines: &[("", |reading| reading.per_second(|stats| stats.corrections))],
    },
    Chart {
        title: "Clock error",
        unit: "ms",
        help: "The client's idea of the server's time, minus the truth.",
        reach: [-1.0, 1.0],
        lines: &[("", |reading| reading.stats.clock_error.ms())],
    },
    Chart {
        title: "Bandwidth",
        unit: "kB/s",
        help: "Solid: from the server. Dashed: to it. Payload only, without UDP and IP headers.",
        reach: [0.0, 5.0],
        lines: &[
            (" down", |reading| reading.per_second(|stats| stats.down.bytes) / 1e3),
            (" up", |reading| reading.per_second(|stats| stats.up.bytes) / 1e3),
        ],
    },
];

/// The legend of all the charts, and the count of refused shots. Laid out from the right.
pub fn controls(ui: &mut Ui, session: &Session) {
    let counts =
        |refusal: Refusal| [SHOOTER, VICTIM].map(|player| session.sim().net(player).refusals[refusal as usize]);
    let total: u32 = Refusal::ALL.into_iter().flat_map(counts).sum();
    let ink = if total == 0 { color::TEXT_WEAK } else { color::WARN };
    ui::chip(ui, &format!("Shots refused: {total}"), ink).on_hover_ui(|ui| {
        ui.set_width(220.0);
        ui::hint(ui, "Shots that failed a server check, as shooter / victim. A late shot is no sign of cheating.");
        for refusal in Refusal::ALL {
            let [shooter, victim] = counts(refusal);
            ui::fact(ui, refusal.name(), &format!("{shooter} / {victim}"));
        }
    });
    for player in [VICTIM, SHOOTER] {
        ui.add_space(space::GAP);
        ui::swatch(ui, player_color(player), &player.name());
    }
    ui.add_space(space::GAP);
    ui.label(
        RichText::new(format!("Last {} s", NetHistory::LENGTH.secs())).font(font::small()).color(color::TEXT_WEAK),
    );
}

pub fn show(ui: &mut Ui, session: &Session) {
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
            chart.show(&mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect)), session);
        }
    });
}

impl Chart {
    fn show(&self, ui: &mut Ui, session: &Session) {
        let x = Axis::new("Time", "s").range(-NetHistory::LENGTH.secs(), 0.0);
        let y = Axis::new(self.title, self.unit).include(self.reach[0]).include(self.reach[1]);
        // The shooter's lines go on top.
        let series = [VICTIM, SHOOTER].into_iter().flat_map(|player| self.series(session, player));
        let latest =
            session.network(session.controlled().unwrap_or(SHOOTER)).latest().map(|reading| self.lines[0].1(&reading));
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

    fn series(&self, session: &Session, player: PlayerId) -> impl Iterator<Item = Series> {
        let now = session.sim().now();
        self.lines.iter().enumerate().map(move |(index, (suffix, measure))| {
            let readings = session.network(player).readings().filter(|reading| now - reading.at <= NetHistory::LENGTH);
            let points = readings.map(|reading| [(reading.at - now).secs(), measure(&reading)]);
            let line = Series::line(format!("{}{suffix}", player.name()), points).color(player_color(player));
            let line = line.size(if player == SHOOTER { 1.3 } else { 1.0 });
            if index > 0 { line.dashed() } else { line }
        })
    }
}
