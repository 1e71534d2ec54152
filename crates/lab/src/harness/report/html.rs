//! One self-contained page: the plots, what differed, the tables, and the settings to measure it again.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::Weapon;

use super::markup::escaped;
use super::sheet::{ResultCell, ResultTable};
use super::svg::svg_of_multiples;
use crate::harness::{Comparison, Multiples, NamedRun, POPULATION, Run, Verdict};

const STYLE: &str = include_str!("report.css");
const INTERVALS: &str = "<p class=note>Bands and whiskers are 95% intervals";

/// Whether `text` is a page as [`html`] writes it.
pub fn is_html(text: &str) -> bool {
    text.starts_with("<!doctype html>\n<html lang=en>\n")
        && text.contains(INTERVALS)
        && text.ends_with("</main>\n</html>\n")
}

/// The runs are of one benchmark. Each one after the first is compared with the first.
pub fn html(runs: &[NamedRun]) -> String {
    let Some(&first) = runs.first() else { return String::new() };
    let about = first.run.about();
    let title = escaped(if runs.len() == 1 { &first.run.name } else { about.title });
    let mut body = format!("<h1>{title}</h1>\n<p class=lead>{}</p>\n", escaped(about.question));
    body.extend(runs.iter().map(|shown| introduction(*shown, runs.len() > 1)));

    let mut charts = Multiples::headlines(runs, "");
    let varied: Vec<_> = first.run.sweep.varied().collect();
    if let ([_], [x, y, ..], Some(metric)) = (runs, varied.as_slice(), about.lead_metric()) {
        charts.push(Multiples::heat(first, metric, [x, y]));
    }
    let caption = first.run.sweep.conditions();
    let caption = if runs.len() == 1 { caption.as_str() } else { about.title };
    body.extend(charts.iter().map(|chart| format!("<figure>{}</figure>\n", svg_of_multiples(chart, caption))));
    body += &intervals_note();

    body.extend(runs[1..].iter().map(|other| comparison(first, *other)));
    for NamedRun { run, name } in runs {
        let of = if runs.len() > 1 { format!(": {}", escaped(name)) } else { String::new() };
        body += &format!("<h2>Results{of}</h2>\n{}{}", table(&ResultTable::of_run(run, false)), settings(run));
    }
    page(&title, &body)
}

/// [`is_html`] knows a page by this line.
pub fn intervals_note() -> String {
    format!("{INTERVALS}, with a whole trial as the independent unit.</p>\n")
}

/// `title` and `body` are markup.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<main>\n{body}</main>\n</html>\n"
    )
}

fn introduction(NamedRun { run, name }: NamedRun, named: bool) -> String {
    let name = if named { format!("<b>{}</b> ", escaped(name)) } else { String::new() };
    let stopped = format!(" · stopped after {} of {} cells", run.rows.len(), run.sweep.cells());
    let facts =
        format!("{} · Hitlab {}{}", run.sweep.conditions(), run.version, if run.is_complete() { "" } else { &stopped });
    let notes = if run.notes.is_empty() {
        String::new()
    } else {
        format!("<blockquote>{}</blockquote>\n", escaped(&run.notes))
    };
    format!("<p>{name}<span class=note>{}</span></p>\n{notes}", escaped(&facts))
}

fn comparison(a: NamedRun, b: NamedRun) -> String {
    let heading = format!("<h2>{} (A) against {} (B)</h2>\n", escaped(a.name), escaped(b.name));
    let comparison = match Comparison::of(a.run, b.run) {
        Ok(comparison) => comparison,
        Err(error) => return format!("{heading}<p>Not compared: {}.</p>\n", escaped(&error.to_string())),
    };
    let changes = |keep: fn(Verdict) -> bool| {
        table(&ResultTable::of_changes(
            a.run,
            &comparison,
            comparison.changes.iter().filter(|change| keep(change.verdict)),
        ))
    };
    format!(
        "{heading}<p><b>{}</b> <span class=note>{}</span></p>\n{}{}<details><summary>Changes within noise</summary>\n{}</details>\n",
        escaped(&[vec![comparison.summary()], comparison.gaps()].concat().join(" ")),
        escaped(&comparison.method()),
        table(&ResultTable::of_settings(&comparison)),
        changes(Verdict::is_real),
        changes(|verdict| !verdict.is_real() && verdict != Verdict::Same),
    )
}

fn settings(run: &Run) -> String {
    let plan = run.sweep.plan();
    let populations = plan.files.iter().filter(|file| file.axis == POPULATION).flat_map(|file| file.contents.entries());
    let entries: Vec<_> = plan.setup.entries().iter().chain(populations).collect();
    let shown = [Scenario::KIND, Population::KIND, Weapon::KIND, AimProfile::KIND, Character::KIND];
    let files = shown.into_iter().flat_map(|kind| entries.iter().filter(move |entry| entry.kind == kind));
    let files = files.filter_map(|entry| Some(format!("\n{}", String::from_utf8_lossy(entry.blob()?.bytes()))));
    let axes = run.sweep.plan().axes.iter().map(|axis| format!("{} = {}\n", axis.key, axis.values.join(", ")));
    let text: String = axes.chain(files).collect();
    format!(
        "<details><summary>Every result</summary>\n{}</details>\n<details><summary>Every setting</summary><pre>{}</pre></details>\n",
        table(&ResultTable::of_run(run, true)),
        escaped(&text)
    )
}

pub fn table(sheet: &ResultTable) -> String {
    if sheet.rows.is_empty() {
        return String::new();
    }
    let align: Vec<&str> = (0..sheet.header.len()).map(|at| if sheet.is_numeric(at) { "number" } else { "" }).collect();
    let title = |(title, align): (&String, &&str)| format!("<th class=\"{align}\">{}", escaped(title));
    let cell = |(entry, align): (&ResultCell, &&str)| {
        let tone = entry.verdict.map_or(if entry.aside { "note" } else { "" }, Verdict::name);
        format!("<td class=\"{align} {tone}\">{}", escaped(&entry.text))
    };
    let header: String = sheet.header.iter().zip(&align).map(title).collect();
    let rows = sheet.rows.iter().map(|row| format!("<tr>{}\n", row.iter().zip(&align).map(cell).collect::<String>()));
    format!("<div class=scroll><table>\n<tr>{header}\n{}</table></div>\n", rows.collect::<String>())
}
