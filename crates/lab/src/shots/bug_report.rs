//! One shot as a bug report: a picture, the sentence, the numbers, and a log that opens it again.

use hitlab_import::shot_log::{LoggedShot, StatedHit};

use super::playback::ShotPlayback;
use super::review::Review;
use super::{finding, sketch};
use crate::harness::report::markdown_text;

/// The names of a report's files, which lie in one folder.
pub const REPORT_FILES: [&str; 3] = ["report.md", "shot.svg", "shot.jsonl"];

impl Review {
    /// The texts of [`REPORT_FILES`]. `photo` names one more picture in that folder.
    pub fn bug_report(&self, index: usize, photo: Option<&str>) -> [String; 3] {
        let (log, shot, retrial) = (&self.log, &self.log.shots[index], &self.retrials[index]);
        let (title, [_, picture, reopens]) = (self.shot_title(index), REPORT_FILES);
        let mut text = format!("# {}\n\n{}\n\n", markdown_text(&title), retrial.sentence(shot));
        text.extend(retrial.dispute(shot).map(|dispute| dispute + "\n\n"));
        text += &format!("![Both poses and the shot]({picture})\n\n");
        text.extend(photo.map(|photo| format!("![The shot in 3D]({photo})\n\n")));
        text += "| Figure | Value |\n|---|---|\n";
        text.extend(
            self.figures(index).iter().map(|(label, value)| format!("| {label} | {} |\n", markdown_text(value))),
        );
        let diagnosis = self.diagnosis_of(self.rows.iter().position(|row| row.shots.contains(&index)));
        text += &format!(
            "\n## In the log\n\n{}. {} of {} hits on screen are confirmed.\n\n",
            diagnosis.title(),
            diagnosis.confirmed,
            diagnosis.seen_hits
        );
        text.extend(
            retrial.faults().map(|(fault, _)| format!("**{}.** {}\n\n", fault.label(), diagnosis.evidence(fault))),
        );
        text += &format!("To open this shot again, run `hitlab {reopens}`.\n");

        let carried = LoggedShot { finding: retrial.fault.map(|_| Box::new(finding::of(retrial))), ..shot.clone() };
        let playback = ShotPlayback::of(log, shot);
        [text, sketch::svg(shot, &title), log.excerpt(&carried, playback.iter().flat_map(ShotPlayback::poses))]
    }

    fn shot_title(&self, index: usize) -> String {
        let retrial = &self.retrials[index];
        let what = match (retrial.seen, retrial.verdict) {
            (Some(zone), None) => format!("A hit on the {} did not register", zone.name()),
            (None, Some(_)) => "A miss on screen hit on the server".to_owned(),
            (Some(_), Some(_)) => "A confirmed hit".to_owned(),
            (None, None) => "A miss".to_owned(),
        };
        retrial.fault.map_or(what.clone(), |fault| format!("{what}: {}", fault.label().to_lowercase()))
    }

    /// Those that the log shows.
    fn figures(&self, index: usize) -> Vec<(&'static str, String)> {
        let (log, shot, retrial) = (&self.log, &self.log.shots[index], &self.retrials[index]);
        let centimeters = |meters: Option<f32>| meters.map(|meters| format!("{:.1} cm", meters * 100.0));
        let time = |ms: Option<f64>| ms.map(|ms| format!("{:.1} ms", (ms * 10.0).round() / 10.0 + 0.0));
        let zone = |zone: Option<_>| Some(zone.map_or(StatedHit::Miss, StatedHit::In).name().to_owned());
        let point = |at: glam::DVec3| {
            let [x, y, z] =
                log.space.along_own_axes(at / log.space.meters_per_unit).map(|part| (part * 1e3).round() / 1e3 + 0.0);
            format!("({x}, {y}, {z})")
        };
        let file = std::path::Path::new(&log.files[shot.file]).file_name().map(|name| name.display().to_string());
        let figures = [
            ("Build", log.title.clone()),
            ("Level", log.level.clone()),
            ("Logged at", file.map(|file| format!("line {} of {file}", shot.line))),
            ("Shooter", shot.shooter.clone()),
            ("Target", shot.target.clone()),
            ("On screen", zone(retrial.seen)),
            ("On the server", zone(retrial.verdict).filter(|_| !shot.tested.is_empty())),
            ("Missed by", centimeters(shot.miss_m(&shot.tested).filter(|meters| *meters > 0.0))),
            ("Largest pose error", centimeters(retrial.error_m)),
            ("Time offset", time(retrial.offset_ms)),
            ("Position offset, in the log's units", retrial.position_m.map(point)),
            ("Age", time(retrial.age_ms)),
            ("Rewind cap, as stated", time(retrial.stated_cap_ms)),
            ("Rewind cap, as observed", time(retrial.observed_cap_ms)),
            ("Time drawn", time(shot.view_ms)),
            ("Fired from", Some(point(shot.base + glam::Vec3::from(shot.rays[0].origin()).as_dvec3()))),
            ("Units and axes", Some(log.space.to_string())),
            ("The engine's cause", shot.cause.clone()),
        ];
        figures.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
