//! How often each build is hit by the same shots, as `bench size` measures it. It follows every edit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::harness::{Estimate, Tally, USUAL_SEED};
use hitlab_lab::size::{ABOUT, Exposure, HIT_RATE, USUAL_ERROR_DEG, ViewSide};
use hitlab_sim::assets::character::Character;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::random::Seed;

use crate::editor::documents::{DocumentId, Library};
use crate::editor::ui;
use crate::editor::ui::{
    Guide, ListColumn, NumberField, Plot, PlotAxis, Property, Series, Stat, Table, TableCell, Tone, color, space,
};
use crate::editor::workspace::{Context, Job};
use crate::platform::setup::link;

const DISTANCES_M: [f32; 8] = [3.0, 6.0, 10.0, 15.0, 20.0, 30.0, 40.0, 60.0];
const STANCES: [&str; HeldPose::ALL.len()] = ["standing", "running", "sprinting", "crouched", "sliding", "jumping"];
const MOST_BUILDS: usize = 8;
/// The outline changes little through a stride, and costs the most.
const OUTLINES: usize = 4;

pub struct ExposurePane {
    conditions: ExposureConditions,
    /// The build that the others are held against.
    reference: Option<DocumentId>,
    builds: Vec<Build>,
    /// The selected build as its file has it, while it is edited.
    saved: Option<Build>,
    job: Option<Job<(Vec<Build>, Option<Build>)>>,
}

#[derive(Clone, Copy, PartialEq)]
struct ExposureConditions {
    pose: HeldPose,
    side: ViewSide,
    error_deg: f32,
    distance_m: f32,
}

#[derive(Clone)]
struct Build {
    document: DocumentId,
    character: Arc<Character>,
    conditions: ExposureConditions,
    height_m: f32,
    area_m2: f32,
    /// At the chosen distance.
    rate: Option<Estimate>,
    curve: Vec<(f64, Estimate)>,
}

impl Default for ExposurePane {
    fn default() -> Self {
        let conditions = ExposureConditions {
            pose: HeldPose::Stand,
            side: ViewSide::Front,
            error_deg: USUAL_ERROR_DEG,
            distance_m: 20.0,
        };
        Self { conditions, reference: None, builds: Vec::new(), saved: None, job: None }
    }
}

impl Build {
    fn measure(document: DocumentId, character: Arc<Character>, folder: &Path, conditions: ExposureConditions) -> Self {
        let mut baked = Character::clone(&character);
        if link(&mut baked, folder).is_err() {
            // Without its model it has no poses, and so no figures.
            let (height_m, area_m2) = (f32::NAN, f32::NAN);
            return Self { document, character, conditions, height_m, area_m2, rate: None, curve: Vec::new() };
        }
        let expose = |trial| Exposure::new(&baked, conditions.pose, conditions.side, Seed(USUAL_SEED).nth(trial));
        let trials: Vec<Exposure> = (0..ABOUT.amount.usual()).map(expose).collect();
        let rate = |distance_m: f32| {
            Tally::of(&ABOUT, trials.iter().map(|trial| trial.shoot(distance_m, conditions.error_deg)))
                .estimate(&HIT_RATE)
        };
        let outlined = if conditions.side == ViewSide::Any { &trials[..] } else { &trials[..OUTLINES] };
        Self {
            height_m: trials.iter().map(Exposure::height_m).fold(0.0, f32::max),
            area_m2: outlined.iter().map(Exposure::area_m2).sum::<f32>() / outlined.len() as f32,
            rate: rate(conditions.distance_m),
            curve: DISTANCES_M
                .into_iter()
                .filter_map(|distance_m| Some((distance_m.into(), rate(distance_m)?)))
                .collect(),
            document,
            character,
            conditions,
        }
    }

    fn is_of(&self, (document, character): &(DocumentId, Arc<Character>), conditions: ExposureConditions) -> bool {
        self.document == *document && self.character == *character && self.conditions == conditions
    }

    fn share(&self) -> f64 {
        self.rate.map_or(f64::NAN, |rate| rate.value)
    }
}

impl ExposurePane {
    /// Has every build measured again.
    pub fn forget(&mut self) {
        (self.builds, self.saved, self.job) = (Vec::new(), None, None);
    }

    pub fn update(&mut self, cx: &mut Context) {
        match Job::finish(&mut self.job) {
            Some(Ok(measured)) => (self.builds, self.saved) = measured,
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, characters: &mut Library<Character>, cx: &mut Context, pose: HeldPose) {
        self.conditions.pose = pose;
        let (selected, pane_height) = (characters.selected().id(), ui.available_height());
        let picked = ui::scrolled(ui, |ui| {
            let top = ui.cursor().top();
            self.headline(ui, selected);
            self.controls(ui, selected);
            let picked = self.table(ui, selected);
            ui.add_space(space::GAP);
            self.plot(ui, selected, (pane_height - (ui.cursor().top() - top) - 2.0 * space::PAD).clamp(200.0, 520.0));
            picked
        });
        picked.into_iter().for_each(|document| characters.select(document));
        self.measure(characters, cx);
    }

    /// One job at a time, and only for the builds that changed, so the figures follow a drag.
    fn measure(&mut self, characters: &Library<Character>, cx: &mut Context) {
        let (wanted, conditions) = (compared(characters), self.conditions);
        let saved = as_saved(characters);
        let (known, all) = (self.builds.iter().chain(&self.saved), wanted.iter().chain(&saved));
        let is_current = known.clone().count() == all.clone().count()
            && known.clone().zip(all).all(|(build, wanted)| build.is_of(wanted, conditions));
        if self.job.is_some() || is_current {
            return;
        }
        let known: Vec<Build> = known.cloned().collect();
        let folder = |path: Option<&Path>| path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let folders: BTreeMap<DocumentId, PathBuf> =
            characters.documents().iter().map(|document| (document.id(), folder(document.path()))).collect();
        self.job = Some(cx.spawn("Measuring the builds", move |_| {
            let build = |wanted: (DocumentId, Arc<Character>)| {
                let same = known.iter().find(|build| build.is_of(&wanted, conditions)).cloned();
                same.unwrap_or_else(|| Build::measure(wanted.0, wanted.1, &folders[&wanted.0], conditions))
            };
            (wanted.into_iter().map(build).collect(), saved.map(build))
        }));
    }

    fn build(&self, document: DocumentId) -> Option<&Build> {
        self.builds.iter().find(|build| build.document == document)
    }

    /// The chosen one, or else the first that is not selected.
    fn reference(&self, selected: DocumentId) -> Option<&Build> {
        let mut others = self.builds.iter().filter(|build| build.document != selected);
        others.clone().find(|build| Some(build.document) == self.reference).or_else(|| others.next())
    }

    fn headline(&self, ui: &mut Ui, selected: DocumentId) {
        let (Some(own), reference) = (self.build(selected), self.reference(selected)) else {
            return Stat::row(ui, &[Stat::new("Measuring", "–", "").note("", color::TEXT_WEAK)]);
        };
        let interval = own.rate.and_then(|rate| rate.ci95).map(|ends| ends.map(|end| HIT_RATE.figure(end)));
        let interval = interval.map_or(String::new(), |[low, high]| format!("{low} to {high}"));
        let rate = Stat::new(format!("Hit at {} m", own.conditions.distance_m), HIT_RATE.figure(own.share()), "%")
            .help(format!("Of shots aimed at the middle of the chest. The 95% interval is {interval}."));
        let rate = match self.saved.as_ref().filter(|saved| saved.document == selected) {
            Some(saved) => rate.note(format!("saved: {}", HIT_RATE.figure(saved.share())), color::WARN),
            None => rate.note(interval, color::TEXT_WEAK),
        };
        let ratio = reference.map(|other| {
            let tough = |build: &Build| f64::from(build.character.health + build.character.shield) / build.share();
            Stat::new(
                format!("Next to {}", other.character.name),
                ratio_text(own.share() / other.share()),
                "× the hits",
            )
            .color(color::ACCENT_LIGHT)
            .note(format!("lasts {}× as long", ratio_text(tough(own) / tough(other))), color::TEXT_WEAK)
            .help(format!(
                "How much more often it is hit than {}, by the very same shots. How long it lasts is its health and \
                     shield over its hit rate, if every hit does the same damage.",
                other.character.name
            ))
        });
        Stat::row(ui, &[rate].into_iter().chain(ratio).collect::<Vec<_>>());
    }

    fn controls(&mut self, ui: &mut Ui, selected: DocumentId) {
        if let Some(mut reference) = self.reference(selected).map(|build| build.document) {
            let others = self.builds.iter().filter(|build| build.document != selected);
            let others: Vec<_> = others.map(|build| (build.document, build.character.name.as_str())).collect();
            if Property::new("Compare with")
                .show(ui, |ui| ui::select(ui, "Compare with", &mut reference, &others))
                .inner
                .changed()
            {
                self.reference = Some(reference);
            }
        }
        let ExposureConditions { side, error_deg, distance_m, .. } = &mut self.conditions;
        Property::new("Distance")
            .show(ui, |ui| ui.add(NumberField::new("Distance", distance_m, 1.0..=60.0).unit("m").whole(true)));
        Property::new("Aim error")
            .help("The standard deviation of each shot's error, across and up.")
            .show(ui, |ui| ui.add(NumberField::new("Aim error", error_deg, 0.05..=5.0).unit("°")));
        let sides = [(ViewSide::Front, "Front"), (ViewSide::Flank, "Flank"), (ViewSide::Any, "Any side")];
        Property::new("Seen from").show(ui, |ui| ui::select(ui, "Seen from", side, &sides));
        ui.add_space(space::GAP);
    }

    fn table(&self, ui: &mut Ui, selected: DocumentId) -> Option<DocumentId> {
        let columns = [
            ListColumn::text("Build"),
            ListColumn::number("Height").help("In this stance."),
            ListColumn::number("Area").help("Inside its outline, seen from far away."),
            ListColumn::number("Hit").help("At the chosen distance."),
        ];
        let table =
            Table::new("Builds", &columns).selected(self.builds.iter().position(|build| build.document == selected));
        let height = space::ROW * (self.builds.len().max(3) + 1) as f32 + space::TIGHT;
        let shown = table.max_height(height).show(ui, self.builds.len(), |row, column| {
            let build = &self.builds[row];
            match column {
                0 => TableCell::text(&build.character.name).color(ui::series(row).color),
                _ if build.rate.is_none() => TableCell::text("–"),
                1 => TableCell::number(build.height_m.into(), format!("{:.2} m", build.height_m)),
                2 => TableCell::number(build.area_m2.into(), format!("{:.2} m²", build.area_m2)),
                _ => TableCell::number(build.share(), format!("{}%", HIT_RATE.figure(build.share()))),
            }
        });
        shown.clicked.map(|row| self.builds[row].document)
    }

    fn plot(&self, ui: &mut Ui, selected: DocumentId, height: f32) {
        let Some(first) = self.builds.first() else { return };
        let series = self.builds.iter().enumerate().map(|(index, build)| {
            let points = build.curve.iter().map(|(distance_m, rate)| [*distance_m, 100.0 * rate.value]);
            let band = build
                .curve
                .iter()
                .filter_map(|(at, rate)| rate.ci95.map(|[low, high]| [*at, 100.0 * low, 100.0 * high]));
            let line = Series::line(&build.character.name, points).style(ui::series(index)).markers().band(band);
            if build.document == selected { line.size(2.5) } else { line }
        });
        let title = format!("Hit rate by distance, {}", STANCES[first.conditions.pose as usize]);
        Plot::new(title, PlotAxis::new("Distance", "m").include(0.0), PlotAxis::new("Hit", "%").range(0.0, 102.0))
            .id("hit rate")
            .headline(if self.job.is_some() { "measuring" } else { "" })
            .all_series(series)
            .guide(Guide::at_x(self.conditions.distance_m.into(), ""))
            .height(height)
            .show(ui);
    }
}

/// The first few valid documents, and always the selected one.
fn compared(library: &Library<Character>) -> Vec<(DocumentId, Arc<Character>)> {
    let valid = library.documents().iter().filter_map(|document| Some((document.id(), Arc::clone(document.value()?))));
    let kept = valid.enumerate().filter(|(index, (id, _))| *index < MOST_BUILDS - 1 || *id == library.selected().id());
    kept.map(|(_, build)| build).collect()
}

fn as_saved(library: &Library<Character>) -> Option<(DocumentId, Arc<Character>)> {
    let saved = library.selected().saved_value().filter(|saved| **saved != **library.value())?;
    Some((library.selected().id(), Arc::new(saved.clone())))
}

fn ratio_text(ratio: f64) -> String {
    if ratio.is_finite() { format!("{ratio:.2}") } else { "–".to_owned() }
}
