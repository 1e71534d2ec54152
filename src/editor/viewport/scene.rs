//! What a viewport is asked to show in one frame.

use std::sync::LazyLock;

use hitlab_aim::settings::AimProfile;
use hitlab_render::{Mark, color};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::ShotRecord;

use super::{Controller, Inset};

static DEFAULT_HUD: LazyLock<Hud> = LazyLock::new(Hud::default);

#[derive(Clone)]
#[must_use]
pub struct SceneView<'a> {
    pub(super) view: &'a View,
    orbit: bool,
    through_camera: bool,
    pub(super) hud: bool,
    pub(super) settings: &'a Hud,
    pub(super) hands: Option<&'a Controller>,
    pub(super) fov_deg: Option<f32>,
    pub(super) shot: Option<&'a ShotRecord>,
    pub(super) zones: Option<&'a AimProfile>,
    pub(super) marks: Vec<Mark>,
    name: Option<&'a str>,
    pub(super) cut_m: Option<f32>,
    pub(super) hint: &'a str,
    pub(super) inset: Inset,
}

impl<'a> SceneView<'a> {
    /// The view through its own camera, with its HUD.
    pub fn new(view: &'a View) -> Self {
        Self {
            view,
            orbit: false,
            through_camera: false,
            hud: true,
            settings: &DEFAULT_HUD,
            hands: None,
            fov_deg: None,
            shot: None,
            zones: None,
            marks: Vec::new(),
            name: None,
            cut_m: None,
            hint: "",
            inset: Inset::default(),
        }
    }

    /// Through the orbiting camera, as a view with no player of its own usually is.
    pub fn orbit(self, orbit: bool) -> Self {
        Self { orbit, ..self }
    }

    /// Through the view's own camera, though it has no player.
    pub fn through_camera(self, through_camera: bool) -> Self {
        Self { through_camera, ..self }
    }

    pub fn hud(self, hud: bool) -> Self {
        Self { hud, ..self }
    }

    /// Which widgets the HUD has, and which feedback waits for the server.
    pub fn settings(self, settings: &'a Hud) -> Self {
        Self { settings, ..self }
    }

    /// The user plays this screen: prompts name their keys, and `fov_deg` takes the place of the view's from the hip.
    pub fn played(self, hands: &'a Controller, fov_deg: Option<f32>) -> Self {
        Self { hands: Some(hands), fov_deg, ..self }
    }

    /// What the shooter saw, what the server tested and where the target really was, with a legend.
    pub fn shot(self, shot: Option<&'a ShotRecord>) -> Self {
        Self { shot, ..self }
    }

    /// The boxes that the server's history keeps around each body.
    pub fn bounds(mut self, bounds: impl IntoIterator<Item = Shape>) -> Self {
        self.marks.extend(bounds.into_iter().map(|shape| Mark::Wire { shape, color: color::TESTED.faded(0.75) }));
        self
    }

    /// The inner and outer assist zones of this profile, around each target that it could act on.
    pub fn zones(self, profile: &'a AimProfile) -> Self {
        Self { zones: Some(profile), ..self }
    }

    pub fn mark(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// Takes off all of an imported level above this height.
    pub fn cut(self, height_m: f32) -> Self {
        Self { cut_m: Some(height_m), ..self }
    }

    /// What a screen reader calls it, if it is nobody's screen.
    pub fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// One line near the bottom edge.
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// What is magnified in first person, if not a far target.
    pub fn inset(self, inset: Inset) -> Self {
        Self { inset, ..self }
    }

    pub(super) fn is_orbiting(&self) -> bool {
        self.orbit || self.view.me.is_none() && !self.through_camera
    }

    pub(super) fn name(&self) -> String {
        match &self.view.me {
            Some(me) => format!("{}'s viewport", self.view.name(me.body.key.player)),
            None => self.name.unwrap_or("Server's viewport").to_owned(),
        }
    }
}
