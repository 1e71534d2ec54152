//! Advice as a page that a producer can read. The terminal, the HTML file and the editor all show this one.

use hitlab_sim::assets::link::Leg;
use hitlab_sim::assets::netcode::Buffers;
use hitlab_sim::assets::population::Population;

use super::findings::{complaint, percent, required_percent, shortfall};
use super::plays::AdviceBench;
use super::request::NetcodeChoice;
use super::tried::{Advice, Shortfall, TriedChoice};
use crate::harness::report::{self, ResultCell, ResultTable, capitalized, escaped};
use crate::harness::{Chart, Verdict, grouped};

pub struct AdvicePage {
    pub holds: bool,
    pub headline: String,
    /// The scenario and the population.
    pub subject: String,
    /// A few sentences: what it gives, what it costs and what changes.
    pub summary: String,
    pub figures: Vec<AdviceFigure>,
    /// Each badly served group, with what is wrong for it. The largest comes first.
    pub complaints: Vec<(String, String)>,
    pub groups: ResultTable,
    /// A row for each of [`Advice::tried`].
    pub options: ResultTable,
    pub curve: Chart,
    pub method: String,
}

pub struct AdviceFigure {
    pub label: &'static str,
    pub value: String,
    pub unit: &'static str,
    /// What was asked for, or what the figure means.
    pub note: String,
    /// `None` if nothing was required of it.
    pub holds: Option<bool>,
}

impl AdvicePage {
    pub const COMPLAINTS: &'static str = "Who is still badly served";
    pub const NO_COMPLAINTS: &'static str = "Nobody: in every group hits register and motion is smooth.";
    pub const GROUPS: &'static str = "Each group";
    pub const OPTIONS: &'static str = "The alternatives";
    pub const METHOD: &'static str = "How this was measured";

    pub fn of(advice: &Advice) -> Self {
        let (request, lead) = (&advice.request, advice.lead());
        let mut by_size: Vec<_> = request.population.groups.iter().enumerate().collect();
        by_size.sort_by(|(_, a), (_, b)| b.share.total_cmp(&a.share));
        let complaints = by_size.into_iter().filter_map(|(index, group)| {
            Some((format!("{} ({} of players)", group.name, percent(group.share)), complaint(request, lead, index)?))
        });
        Self {
            holds: advice.recommended().is_some(),
            headline: match advice.recommended() {
                Some(_) => format!("Ship {}", settings(advice, lead.choice)),
                None => "No setting meets every requirement".to_owned(),
            },
            subject: subject(advice),
            summary: summary(advice),
            figures: figures(advice),
            complaints: complaints.collect(),
            groups: groups(advice),
            options: options(advice),
            curve: advice.curve.clone(),
            method: method(advice),
        }
    }

    pub fn html(&self) -> String {
        let figure = |AdviceFigure { label, value, unit, note, holds }: &AdviceFigure| {
            let tone = holds.map_or("", |holds| if holds { "better" } else { "worse" });
            format!(
                "<div>{label}<b><span class=\"{tone}\">{value}</span> <small>{unit}</small></b>{}</div>\n",
                escaped(note)
            )
        };
        let complaint = |(who, why): &(String, String)| format!("<p><b>{}.</b> {}</p>\n", escaped(who), escaped(why));
        let body = [
            format!(
                "<p class=note>Netcode advice · {}</p>\n<h1>{}</h1>\n",
                escaped(&self.subject),
                escaped(&self.headline)
            ),
            format!("<p class=lead>{}</p>\n", escaped(&self.summary)),
            format!("<div class=figures>\n{}</div>\n", self.figures.iter().map(figure).collect::<String>()),
            format!("<h2>{}</h2>\n", Self::COMPLAINTS),
            if self.complaints.is_empty() { format!("<p>{}</p>\n", Self::NO_COMPLAINTS) } else { String::new() },
            self.complaints.iter().map(complaint).collect(),
            format!("<h2>{}</h2>\n{}", Self::OPTIONS, report::table(&self.options)),
            format!("<h2>{}</h2>\n{}", Self::GROUPS, report::table(&self.groups)),
            format!("<figure>{}</figure>\n{}", report::svg(&self.curve, &self.subject), report::intervals_note()),
            format!("<h2>{}</h2>\n<p class=note>{}</p>\n", Self::METHOD, escaped(&self.method)),
        ];
        report::page(&escaped(&self.headline), &body.concat())
    }
}

fn subject(advice: &Advice) -> String {
    let (scenario, population) = (&advice.request.setup.scenario.name, &advice.request.population.file.name);
    match *population == Population::default().name {
        true => format!("Scenario “{scenario}”"),
        false => format!("Scenario “{scenario}” · population “{population}”"),
    }
}

fn settings(advice: &Advice, choice: NetcodeChoice) -> String {
    format!(
        "{} Hz, {:.0} ms of interpolation and a {} ms rewind cap",
        choice.tick_hz,
        choice.interpolation_ms(&advice.request.setup),
        choice.max_rewind_ms
    )
}

fn summary(advice: &Advice) -> String {
    let (lead, current, wanted) = (advice.lead(), advice.current(), advice.request.requirements);
    let rate = |tried: &TriedChoice| percent(tried.value("rate", None).unwrap_or(0.0));
    if advice.recommended().is_none() {
        let misses: Vec<String> = lead.shortfalls.iter().map(|missed| shortfall(lead, *missed, wanted)).collect();
        return format!("The closest is {}. With it, {}.", settings(advice, lead.choice), misses.join("; and "));
    }
    let mut sentences = vec![format!("Of the shots that hit on a player's screen, {} then register.", rate(lead))];
    if lead.may_fall_under(wanted.min_rate) {
        sentences.push(format!(
            "That is so near the {} required that another run may fall short.",
            required_percent(wanted)
        ));
    }
    if let Some(depth_m) = lead.value("depth_m_max", None).filter(|depth_m| *depth_m >= 0.05) {
        sentences
            .push(format!("The price is that a running player can be hit up to {depth_m:.1}\u{a0}m behind cover."));
    }
    if advice.request.setup.scenario.netcode.buffers == Buffers::Adaptive {
        sentences.push("The buffers are adaptive, so a player with jitter gets more interpolation.".to_owned());
    }
    sentences.push(match current.choice == lead.choice {
        true => "The scenario has these settings already.".to_owned(),
        false => format!(
            "With today's {}, {} register, the deepest hit is {}\u{a0}m and the peeker's advantage {}\u{a0}ms.",
            settings(advice, current.choice),
            rate(current),
            cell(current, "depth_m_max", None).text,
            cell(current, "advantage_ms", None).text
        ),
    });
    sentences.join(" ")
}

fn figures(advice: &Advice) -> Vec<AdviceFigure> {
    let (lead, wanted) = (advice.lead(), advice.request.requirements);
    let shown = |key: &str| cell(lead, key, None).text;
    let plain =
        |label, value, unit, note: &str| AdviceFigure { label, value, unit, note: note.to_owned(), holds: None };
    let bounded = |figure: AdviceFigure, missed: Shortfall, limit: Option<String>| AdviceFigure {
        holds: limit.is_some().then(|| !lead.shortfalls.contains(&missed)),
        note: limit.unwrap_or(figure.note),
        ..figure
    };
    let at_most = |most: Option<f64>, unit: &str| most.map(|most| format!("at most {most} {unit} allowed"));
    let rate = plain("Hits that register", shown("rate"), "%", "");
    let depth = plain("Behind cover", shown("depth_m_max"), "m", "the deepest hit");
    let players = format!("each of {} players", lead.load.players);
    let bandwidth = plain("Bandwidth", format!("{:.1}", lead.load.down_kb_per_s), "kB/s", &players);
    let server = lead.load.server_ms_per_s.map(|ms| plain("Server time", format!("{ms:.1}"), "ms/s", ""));
    let figures = [
        Some(bounded(rate, Shortfall::Rate, Some(format!("at least {} required", required_percent(wanted))))),
        Some(bounded(depth, Shortfall::Depth, at_most(wanted.max_depth_m, "m"))),
        Some(plain("Peeker's advantage", shown("advantage_ms"), "ms", "the mean head start")),
        Some(plain("Stutter", shown("extrapolated"), "%", "of frames are guessed")),
        Some(bounded(bandwidth, Shortfall::Bandwidth, at_most(wanted.max_down_kb_per_s, "kB/s"))),
        server.map(|server| bounded(server, Shortfall::ServerTime, at_most(wanted.max_server_ms_per_s, "ms/s"))),
    ];
    figures.into_iter().flatten().collect()
}

fn cell(tried: &TriedChoice, key: &str, group: Option<usize>) -> ResultCell {
    let decimals = match key {
        "advantage_ms" => 0,
        "extrapolated" => 1,
        _ => tried.result(key, group).0.decimals,
    };
    let (metric, value) = (tried.result(key, group).0.decimals(decimals), tried.value(key, group));
    ResultCell::number(value, value.map_or("-".to_owned(), |value| metric.figure(value)))
}

fn number(value: impl Into<Option<f64>>, decimals: usize) -> ResultCell {
    let value = value.into();
    ResultCell::number(value, value.map_or("-".to_owned(), |value| format!("{value:.decimals$}")))
}

fn marked(cell: ResultCell, is_bad: bool) -> ResultCell {
    ResultCell { verdict: is_bad.then_some(Verdict::Worse), ..cell }
}

fn groups(advice: &Advice) -> ResultTable {
    let (request, lead) = (&advice.request, advice.lead());
    let rows = request.population.groups.iter().enumerate().map(|(index, group)| {
        let (metric, rate) = lead.result("rate", Some(index));
        vec![
            marked(ResultCell::text(&group.name), complaint(request, lead, index).is_some()),
            number(100.0 * group.share, 1),
            cell(lead, "rate", Some(index)),
            ResultCell::interval(metric, rate.and_then(|rate| rate.ci95)),
            number(lead.shots[index].need_ms(95), 0),
            cell(lead, "extrapolated", Some(index)),
            ResultCell { aside: true, ..ResultCell::text(group.connection()) },
        ]
    });
    let header =
        ["Group", "Players (%)", "Hits (%)", "95% interval", "Rewind needed (ms)", "Stutter (%)", "Connection"];
    ResultTable { header: header.map(str::to_owned).into(), rows: rows.collect() }
}

fn options(advice: &Advice) -> ResultTable {
    let is_timed = advice.lead().load.server_ms_per_s.is_some();
    let row = |tried: &TriedChoice| {
        let NetcodeChoice { tick_hz, interp, max_rewind_ms } = tried.choice;
        let held = |cell, missed| marked(cell, tried.shortfalls.contains(&missed));
        let setting = |value: f32| ResultCell::number(Some(value.into()), value.to_string());
        let delay_ms = tried.choice.interpolation_ms(&advice.request.setup);
        let misses: Vec<String> = tried.shortfalls.iter().map(|missed| missed.key().replace('_', " ")).collect();
        let (verdict, word) = if misses.is_empty() {
            (Verdict::Better, "Yes".to_owned())
        } else {
            (Verdict::Worse, format!("No: {}", misses.join(", ")))
        };
        let cells = [
            ResultCell::text(tried.role.label()),
            ResultCell { verdict: Some(verdict), ..ResultCell::text(word) },
            setting(tick_hz),
            ResultCell::number(Some(delay_ms), format!("{interp} ({delay_ms:.0} ms)")),
            setting(max_rewind_ms),
            held(cell(tried, "rate", None), Shortfall::Rate),
            held(cell(tried, "depth_m_max", None), Shortfall::Depth),
            cell(tried, "advantage_ms", None),
            cell(tried, "extrapolated", None),
            held(number(tried.load.down_kb_per_s, 1), Shortfall::Bandwidth),
        ];
        let server = is_timed.then(|| held(number(tried.load.server_ms_per_s, 1), Shortfall::ServerTime));
        cells.into_iter().chain(server).collect()
    };
    let header = [
        "Option",
        "Holds",
        "Tick (Hz)",
        "Interpolation",
        "Cap (ms)",
        "Hits (%)",
        "Cover (m)",
        "Peeker (ms)",
        "Stutter (%)",
        "Data (kB/s)",
    ];
    let header = header.into_iter().chain(is_timed.then_some("Server (ms/s)"));
    ResultTable { header: header.map(str::to_owned).collect(), rows: advice.tried.iter().map(row).collect() }
}

fn method(advice: &Advice) -> String {
    let (request, lead) = (&advice.request, advice.lead());
    let is_steady = |leg: &Leg| leg.jitter_ms + leg.loss_percent + leg.spikes_per_min == 0.0;
    let is_ideal = request
        .population
        .groups
        .iter()
        .all(|it| it.recording.is_none() && [it.link.up, it.link.down].iter().all(is_steady));
    let sentences = [
        Some("each group shot at the outline of a strafing target, where a cap that is a little short shows".to_owned()),
        Some(
            "at each tick rate the search took the shortest interpolation that keeps motion smooth, and the smallest cap \
             that reaches the rate. It keeps the scenario's tick rate if that holds, and otherwise takes the lowest that does"
                .to_owned(),
        ),
        Some(format!(
            "it used seed {}. The figures are from fresh trials on seed {}, with {} shots and {} runs to cover for each group",
            request.seed,
            lead.batch.seed,
            grouped(lead.batch.shots as f64),
            AdviceBench::Cover.amount(lead.batch.shots)
        )),
        Some("for depth, a group past the cap plays at the highest ping that the cap serves".to_owned()),
        Some("a group's rewind needed is enough for 19 of its hits in 20".to_owned()),
        Some(format!(
            "bandwidth is what Hitlab's own server sends to each of {} players{}",
            lead.load.players,
            lead.load.server_ms_per_s.map_or("", |_| ", and server time is what it takes of one core of this machine")
        )),
        is_ideal.then(|| "no group has jitter or loss, so the settings have no margin for either".to_owned()),
    ];
    sentences.into_iter().flatten().map(|sentence| capitalized(&sentence) + ".").collect::<Vec<_>>().join(" ")
}
