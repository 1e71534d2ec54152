//! What the transport bar, the menu and the keys can do to a clip.

use eframe::egui::{Key, Modifiers, Ui};
use hitlab_sim::replay::{Clip, Note, Role};

use super::state::{ReplayPane, ReplayWorkspace};
use crate::editor::replay::export::ClipRender;
use crate::editor::replay::transport::{PlayDirection, SPEEDS};
use crate::editor::ui::{self, Button, Icon, color, space};
use crate::editor::workspace::{Context, MenuEntry};

#[derive(Clone, Copy, PartialEq)]
pub enum PlaybackControl {
    Play,
    Reverse,
    Step(PlayDirection),
    Shot(PlayDirection),
    LostShot,
    Slower,
    Faster,
    MarkStart,
    MarkEnd,
    ClearRange,
    Loop,
    Trim,
    AddNote,
    Export,
}

/// Each control's label, icon and key.
const CONTROLS: [(PlaybackControl, &str, Icon, Key); 16] = [
    (PlaybackControl::Play, "Play or pause the clip", Icon::Play, Key::Space),
    (PlaybackControl::Reverse, "Play in reverse", Icon::Rewind, Key::R),
    (PlaybackControl::Step(PlayDirection::Backward), "Previous frame", Icon::StepBack, Key::Comma),
    (PlaybackControl::Step(PlayDirection::Forward), "Next frame", Icon::StepForward, Key::Period),
    (PlaybackControl::Shot(PlayDirection::Backward), "Previous shot", Icon::SkipBack, Key::B),
    (PlaybackControl::Shot(PlayDirection::Forward), "Next shot", Icon::SkipForward, Key::N),
    (PlaybackControl::LostShot, "Next shot that did not register", Icon::SearchX, Key::X),
    (PlaybackControl::Slower, "Play slower", Icon::Snail, Key::OpenBracket),
    (PlaybackControl::Faster, "Play faster", Icon::Rabbit, Key::CloseBracket),
    (PlaybackControl::MarkStart, "Start the range here", Icon::ArrowRightFromLine, Key::I),
    (PlaybackControl::MarkEnd, "End the range here", Icon::ArrowRightToLine, Key::O),
    (PlaybackControl::ClearRange, "Clear the range", Icon::Eraser, Key::U),
    (PlaybackControl::Loop, "Loop", Icon::Repeat, Key::L),
    (PlaybackControl::Trim, "Trim to the range", Icon::Scissors, Key::T),
    (PlaybackControl::AddNote, "Add a note here", Icon::StickyNote, Key::M),
    (PlaybackControl::Export, "Export…", Icon::Download, Key::E),
];

impl PlaybackControl {
    pub(super) fn entries(replay: &ReplayWorkspace) -> Vec<MenuEntry<Self>> {
        let entry = |(control, label, icon, key): (Self, &'static str, Icon, Key)| {
            let modifiers = if control == Self::Export { Modifiers::COMMAND } else { Modifiers::NONE };
            let entry = MenuEntry::new(label, control).icon(icon).keys(modifiers, key).enabled(replay.allows(control));
            let starts_group =
                matches!(control, Self::Shot(PlayDirection::Backward) | Self::Slower | Self::MarkStart | Self::AddNote);
            if starts_group { entry.starts_group() } else { entry }
        };
        CONTROLS.map(entry).into()
    }
}

impl ReplayWorkspace {
    fn allows(&self, control: PlaybackControl) -> bool {
        self.library.selected().is_some_and(|item| match control {
            PlaybackControl::Shot(_) => !item.clip.events.shots.is_empty(),
            PlaybackControl::LostShot => item.clip.events.shots.iter().any(|shot| shot.cause().is_some()),
            PlaybackControl::ClearRange | PlaybackControl::Trim => self.transport.range.is_some(),
            PlaybackControl::Export => !self.export.is_busy(),
            _ => true,
        })
    }

    pub(super) fn control(&mut self, control: PlaybackControl, cx: &mut Context) {
        let Some(clip) = self.clip() else { return };
        let transport = &mut self.transport;
        let (at, (start, end)) = (transport.at, transport.bounds(&clip));
        match control {
            PlaybackControl::Play => transport.toggle(&clip, transport.playing.unwrap_or(PlayDirection::Forward)),
            PlaybackControl::Reverse => transport.toggle(&clip, PlayDirection::Backward),
            PlaybackControl::Step(heading) => self.step(&clip, heading),
            PlaybackControl::Shot(heading) => self.jump(&clip, heading, false),
            PlaybackControl::LostShot => self.jump(&clip, PlayDirection::Forward, true),
            PlaybackControl::Slower => transport.change_speed(-1),
            PlaybackControl::Faster => transport.change_speed(1),
            PlaybackControl::MarkStart => transport.set_range(&clip, at, if end > at { end } else { clip.end }),
            PlaybackControl::MarkEnd => transport.set_range(&clip, if start < at { start } else { clip.start }, at),
            PlaybackControl::ClearRange => transport.range = None,
            PlaybackControl::Loop => transport.looping ^= true,
            PlaybackControl::Trim => {
                if let Some((item, trimmed)) = self.library.selected_mut().zip(clip.trimmed(start, end)) {
                    item.edit(None, |clip| *clip = trimmed);
                    self.fit_to_clip();
                }
            }
            PlaybackControl::AddNote => {
                let index = clip.notes.partition_point(|note| note.at <= at);
                if let Some(item) = self.library.selected_mut() {
                    item.edit(Some(index), |clip| clip.notes.insert(index, Note { at, text: String::new() }));
                }
                self.new_note = Some(index);
                cx.show_pane(ReplayPane::Details);
            }
            PlaybackControl::Export => {
                let mut film = ClipRender::framed(self.screens.framing.clone(), clip);
                (film.cameras, film.range) = (self.screens.cameras(), transport.range.unwrap_or(film.range));
                self.export.ask(film, self.suggested_path());
            }
        }
        cx.egui.request_repaint();
    }

    /// Stops only on frames that the first screen shown really displayed.
    fn step(&mut self, clip: &Clip, heading: PlayDirection) {
        let role = self.screens.framing.roles(clip).first().copied().unwrap_or(Role::Killer);
        let Some(track) = clip.track(clip.viewer(role)).or(clip.tracks.first()) else { return };
        let lead = self.screens.framing.lead(clip, role);
        let at = self.transport.at + lead;
        let next = if heading == PlayDirection::Forward { track.frame_after(at) } else { track.frame_before(at) };
        self.transport.seek(clip, next.unwrap_or(at) - lead);
        self.timeline.reveal(self.transport.at);
    }

    /// Goes round from the last shot to the first.
    fn jump(&mut self, clip: &Clip, heading: PlayDirection, only_lost: bool) {
        let shots = clip.events.shots.iter().filter(|shot| !only_lost || shot.cause().is_some());
        let mut shots: Vec<_> =
            shots.map(|shot| ((clip.fired_at(shot).max(clip.start), Some(shot.id)), shot)).collect();
        shots.sort_by_key(|(place, _)| *place);
        // Several shots can share a frame, so the selected one's id breaks the tie.
        let here = (self.transport.at, self.screens.framing.shot.as_ref().map(|shot| shot.id));
        let next = match heading {
            PlayDirection::Forward => shots.iter().find(|(place, _)| *place > here).or(shots.first()),
            PlayDirection::Backward => shots.iter().rfind(|(place, _)| *place < here).or(shots.last()),
        };
        if let Some((_, shot)) = next {
            self.pick(clip, shot);
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, cx: &mut Context, control: PlaybackControl) {
        let Some((_, label, icon, _)) = CONTROLS.into_iter().find(|(known, ..)| *known == control) else { return };
        let icon =
            if control == PlaybackControl::Play && self.transport.playing.is_some() { Icon::Pause } else { icon };
        let button = match control {
            PlaybackControl::Play => Button::icon_only(icon, label).primary(),
            PlaybackControl::Reverse => {
                Button::icon_only(icon, label).selected(self.transport.playing == Some(PlayDirection::Backward))
            }
            PlaybackControl::Loop => Button::icon_only(icon, label).selected(self.transport.looping),
            _ => Button::icon_only(icon, label),
        };
        if ui.add_enabled(self.allows(control), button).clicked() {
            self.control(control, cx);
        }
    }

    pub(super) fn transport_bar(&mut self, ui: &mut Ui, cx: &mut Context, clip: &Clip) {
        use PlayDirection::{Backward, Forward};
        use PlaybackControl::{
            AddNote, ClearRange, Loop, LostShot, MarkEnd, MarkStart, Play, Reverse, Shot, Step, Trim,
        };
        ui::toolbar(ui, |ui| {
            for control in [Shot(Backward), Step(Backward), Reverse, Play, Step(Forward), Shot(Forward), LostShot] {
                self.button(ui, cx, control);
            }
            ui.add_space(space::GAP);
            let time = format!("{:.3} s of {:.3} s", (self.transport.at - clip.start).secs(), clip.duration().secs());
            ui.label(ui::figure(time).color(color::TEXT_STRONG));
            ui.add_space(space::GAP);
            ui::select(ui, "Playback speed", &mut self.transport.speed, &SPEEDS);
            ui.add_space(space::GAP);
            for control in [MarkStart, MarkEnd, ClearRange, Loop, Trim, AddNote] {
                self.button(ui, cx, control);
            }
        });
    }
}
