//! The start page: the live game, the jobs to begin, recent work, and the checklist for the user's own game.

mod checklist;
mod hero;
mod holdings;
mod home;

use std::path::PathBuf;

use eframe::egui::{Rect, Ui, vec2};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::time::ms;

use self::checklist::Checklist;
use self::hero::Hero;
pub use self::home::Recent;
use crate::editor::session::Session;
use crate::editor::workspace::{
    Command, Context, DockLayout, GuidedJob, JobStep, MenuEntry, StepControl, Tab, Workspace, panes,
};
use crate::platform::shot_logs::holds_logs;

/// Past this the lists stay in the middle of a wide window.
const WIDEST: f32 = 1560.0;
const MARGIN: f32 = 32.0;

panes! {
    pub enum StartPane {
        Page = "Start",
    }
}

#[derive(Default)]
pub struct StartWorkspace {
    pub recent: Recent,
    /// `None` if the editor was started in a folder that is no project.
    pub project: Option<PathBuf>,
    /// The logs of the user's own engine that are open in Shots.
    pub open_logs: Vec<String>,
    /// Those in the project's own folder, when the checklist was opened.
    project_logs: Vec<String>,
    hero: Hero,
    checklist: Checklist,
    shows_checklist: bool,
}

impl StartWorkspace {
    pub fn show_checklist(&mut self) {
        let places = self.project.iter().flat_map(|project| [project.clone(), project.join("logs")]);
        let named = |place: PathBuf| format!("the logs in {}", place.file_name().unwrap_or_default().display());
        self.project_logs = places.filter(|place| holds_logs(place)).map(named).collect();
        (self.shows_checklist, self.checklist.is_enough) = (true, false);
    }

    pub fn show_home(&mut self) {
        self.shows_checklist = false;
    }

    /// The step of "Bring your game".
    pub fn step(&mut self, session: &Session, is_shown: bool) -> JobStep {
        self.look(session);
        if is_shown && self.shows_checklist {
            let text = "Bring what you have, in any order: press a button, or drop a file anywhere in the window.";
            self.checklist.step(StepControl::InPane("Start", &[]), text)
        } else {
            self.checklist.step_away()
        }
    }

    /// Saves the part that the step names.
    pub fn save_brought(&self, session: &mut Session) {
        self.checklist.unsaved_part().into_iter().for_each(|part| part.save(&mut session.libraries));
    }

    fn look(&mut self, session: &Session) {
        self.checklist.look(&session.libraries, [&self.open_logs[..], &self.project_logs].concat());
    }

    fn home(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let whole = ui.available_rect_before_wrap();
        let lists_height = (whole.height() * 0.32).clamp(256.0, 276.0);
        let (above, below) = whole.split_top_bottom_at_y((whole.bottom() - lists_height).round());
        let margin = ((whole.width() - WIDEST) / 2.0).max(MARGIN).round();
        self.hero.show(ui, above, &session.game, cx);
        if home::headline(ui, above.shrink2(vec2(margin, 0.0)), cx) {
            session.game.take_control(SHOOTER, cx.egui);
            cx.emit(Command::GoTo(Tab::Range));
        }
        let lists = Rect::from_min_max(below.min + vec2(margin, 0.0), below.max - vec2(margin, 20.0));
        let (jobs, recent) = lists.split_left_right_at_x(lists.right() - (lists.width() * 0.32).clamp(260.0, 400.0));
        home::jobs(ui, jobs.with_max_x(jobs.right() - 24.0), cx);
        home::recent(ui, recent, &self.recent, self.project.as_deref(), cx);
    }
}

impl Workspace for StartWorkspace {
    type Pane = StartPane;
    type Action = GuidedJob;

    fn layout(&self) -> DockLayout {
        DockLayout::pane(StartPane::Page)
    }

    fn pane(&mut self, _pane: StartPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        if self.shows_checklist {
            self.look(session);
            self.shows_checklist = !self.checklist.show(ui, &mut session.libraries, self.project.as_deref(), cx);
        } else {
            self.home(ui, session, cx);
        }
    }

    fn update(&mut self, _session: &mut Session, cx: &mut Context) {
        self.checklist.show_dialogs(cx);
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<GuidedJob>> {
        GuidedJob::ALL.map(|job| MenuEntry::new(job.title(), job).icon(job.icon())).into()
    }

    fn act(&mut self, job: GuidedJob, _session: &mut Session, cx: &mut Context) {
        cx.emit(Command::BeginJob(job));
    }

    /// Plays on to the middle of a fight.
    fn stage(&mut self, session: &mut Session, _cx: &mut Context) {
        for _ in 0..2000 {
            session.run_for(ms(10));
            let shots = &session.game.events().shots;
            let has_verdicts = shots.iter().filter(|shot| shot.judged.is_some()).count() >= 3;
            // The server has just fired it, so its tracer is in the air.
            let newest = shots.back().filter(|shot| shot.id.player == SHOOTER).and_then(|shot| shot.judged.as_ref());
            if has_verdicts && newest.is_some_and(|judged| session.game.now() - judged.judged_at >= ms(20)) {
                break;
            }
        }
        session.game.hold();
    }
}
