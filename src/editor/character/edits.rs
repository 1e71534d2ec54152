//! The selected hitbox, and the edits that are made to it.

use hitlab_sim::assets::character::{Character, Hitbox, Joint, MAX_SHAPES, Solid};

use crate::editor::documents::Library;

pub struct Selection {
    pub shape: Option<usize>,
    /// Whether an edit of a limb's shape is made on the other side too.
    pub mirrored: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self { shape: Some(0), mirrored: true }
    }
}

impl Selection {
    /// After an undo or a change of file, the shape may be gone.
    pub fn fit(&mut self, library: &Library<Character>) {
        self.shape = self.shape.map(|index| index.min(library.value().shapes.len().saturating_sub(1)));
    }

    /// The shape that has the selected one's place on the other limb.
    pub fn twin(&self, character: &Character) -> Option<usize> {
        let (index, shapes) = (self.shape.filter(|_| self.mirrored)?, &character.shapes);
        let joint = shapes.get(index)?.joint;
        let other = joint.mirrored()?;
        let on =
            |joint: Joint| (0..shapes.len()).filter(move |at| shapes[*at].joint == joint && shapes[*at].bone.is_none());
        on(other).nth(on(joint).position(|at| at == index)?)
    }

    pub fn reshape(&self, library: &mut Library<Character>, solid: Solid, rotation_deg: [f32; 3]) {
        library.edit(|character| {
            if let Some(shape) = self.shape.and_then(|index| character.shapes.get_mut(index)) {
                (shape.shape, shape.rotation_deg) = (solid, rotation_deg);
            }
            self.mirror(character);
        });
    }

    /// Gives the twin the selected shape's zone and form.
    pub fn mirror(&self, character: &mut Character) {
        let Some((index, twin)) = self.shape.zip(self.twin(character)) else { return };
        let Hitbox { zone, shape, rotation_deg: [x, y, z], .. } = character.shapes[index];
        let twin = &mut character.shapes[twin];
        (twin.zone, twin.shape, twin.rotation_deg) = (zone, shape.mirrored(), [x, 0.0 - y, 0.0 - z]);
    }

    /// On the selected shape's joint and in its zone. It goes last, since bots aim at the first shape of a zone.
    pub fn add(&mut self, library: &mut Library<Character>, name: &str, solid: Solid) {
        library.edit(|character| {
            if character.shapes.len() < MAX_SHAPES {
                let beside = self.shape.and_then(|index| character.shapes.get(index)).cloned().unwrap_or_default();
                character.shapes.push(Hitbox { name: free_name(character, name), shape: solid, ..beside });
                self.shape = Some(character.shapes.len() - 1);
            }
        });
    }

    pub fn can_duplicate(&self, character: &Character) -> bool {
        self.shape.is_some() && character.shapes.len() < MAX_SHAPES
    }

    pub fn duplicate(&mut self, library: &mut Library<Character>) {
        if let Some(Hitbox { name, shape, .. }) =
            self.shape.and_then(|index| library.value().shapes.get(index)).cloned()
        {
            self.add(library, &name, shape);
        }
    }

    pub fn can_remove(&self, character: &Character) -> bool {
        self.shape.is_some() && character.shapes.len() > 1
    }

    pub fn remove(&mut self, library: &mut Library<Character>) {
        library.edit(|character| {
            let count = character.shapes.len();
            if let Some(index) = self.shape.take_if(|index| *index < count && count > 1) {
                character.shapes.remove(index);
            }
        });
    }
}

fn free_name(character: &Character, name: &str) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| character.shapes.iter().all(|shape| shape.name != *name)).expect("the numbers never run out")
}
