//! What to draw, and from where.

use std::borrow::Cow;

use hitlab_sim::assets::hud::Feedback;
use hitlab_sim::game::view::{BodyView, Camera, View};

use super::draw_list::{DrawList, Solids};
use super::{Decals, HeldWeapon, Lens, Mark, effects, figure, marks, props, scenery};

#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub view: &'a View,
    pub camera: Camera,
    /// Whether the viewer is a weapon in hand, and not a figure.
    pub first_person: bool,
    /// Whether it is a detail of the viewer's screen, which has their shots but not their weapon.
    pub is_detail: bool,
    /// How much of the draw of that weapon is done, from 0 to 1.
    pub drawn: f32,
    pub feedback: Feedback,
    pub decals: Option<&'a Decals>,
    pub marks: Vec<Mark>,
    /// Opens an imported level to a camera outside it: nothing above this height is drawn, nor the back of any face.
    pub cut_m: Option<f32>,
}

impl<'a> Picture<'a> {
    /// The screen of the view's own player.
    pub fn own(view: &'a View) -> Self {
        Self { first_person: true, ..Self::from(view, view.camera) }
    }

    /// The same world from outside.
    pub fn from(view: &'a View, camera: Camera) -> Self {
        Self {
            view,
            camera,
            first_person: false,
            is_detail: false,
            drawn: 1.0,
            feedback: Feedback::default(),
            decals: None,
            marks: Vec::new(),
            cut_m: None,
        }
    }

    /// Everyone who is drawn as a figure.
    pub fn figures(&self) -> impl Iterator<Item = Cow<'a, BodyView>> + use<'a> {
        let view = self.view;
        let me = view.me.as_ref().filter(|_| !self.first_person);
        let me = me.map(|me| Cow::Owned(BodyView::posed(&view.rules, me.body, view.time)));
        let eyes = view.match_view.as_ref().and_then(|match_view| match_view.spectating).filter(|_| self.first_person);
        view.bodies.iter().filter(move |body| Some(body.state.key.player) != eyes).map(Cow::Borrowed).chain(me)
    }

    pub fn draw_list(&self, aspect: f32) -> DrawList {
        let lens = Lens::new(&self.camera, aspect);
        let mut list = DrawList {
            lens,
            held_lens: HeldWeapon::lens(&lens),
            cut_m: self.cut_m,
            models: Vec::new(),
            casters: Solids::default(),
            details: Solids::default(),
            ghosts: Vec::new(),
            strokes: Vec::new(),
            dots: Vec::new(),
        };
        let mut muzzles: Vec<_> = self.figures().filter_map(|body| figure::draw(&mut list, self.view, &body)).collect();
        if let Some(held) = HeldWeapon::of(self.view, aspect, self.drawn).filter(|_| self.first_person) {
            let held = if self.feedback.lower_near_walls { held.clear_of_walls() } else { held };
            if self.is_detail {
                muzzles.push(held.muzzle(&Lens::new(&self.view.camera, aspect)));
            } else {
                held.draw(&mut list, self.feedback.casings);
                muzzles.push(held.muzzle(&lens));
            }
        }
        self.view.doors.iter().for_each(|door| scenery::draw_door(&mut list, door));
        self.view.match_view.iter().for_each(|match_view| props::draw(&mut list, self.view, match_view));
        self.decals.into_iter().flat_map(Decals::iter).for_each(|decal| decal.draw(&mut list));
        effects::draw(&mut list, self.view, &muzzles, &self.feedback);
        marks::draw(&mut list, &self.marks);
        list
    }
}
