//! The gun's buttons, for an engine that reads them only once a tick.

use crate::game::input::Input;

#[derive(Default)]
pub struct TickSampler {
    /// The trigger as the last tick read it, and whether it has moved since.
    fire: bool,
    has_moved: bool,
    reload: bool,
    slot: Option<u8>,
}

impl TickSampler {
    /// Takes every frame's input, and gives what a tick reads. No press and no release between two ticks is lost.
    pub fn sample(&mut self, input: &Input, steps_a_tick: bool) -> Option<Input> {
        self.has_moved |= input.fire != self.fire;
        self.reload |= input.reload;
        self.slot = input.slot.or(self.slot);
        steps_a_tick.then(|| {
            let read = Input { fire: self.fire != self.has_moved, reload: self.reload, slot: self.slot, ..*input };
            *self = Self { fire: read.fire, ..Self::default() };
            read
        })
    }
}
