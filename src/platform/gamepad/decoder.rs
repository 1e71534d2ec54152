//! Linux input events to a pad's state. It does no I/O, so recorded events test it on any system.

use glam::Vec2;

use super::{PadButton, PadState};

// Numbers from the kernel's input-event-codes.h.
const EV_SYN: u16 = 0;
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const SYN_REPORT: u16 = 0;
const ABS_X: u16 = 0;
const ABS_Y: u16 = 1;
const ABS_Z: u16 = 2;
const ABS_RX: u16 = 3;
const ABS_RY: u16 = 4;
const ABS_RZ: u16 = 5;
const ABS_GAS: u16 = 9;
const ABS_BRAKE: u16 = 10;
const ABS_HAT0X: u16 = 0x10;
const ABS_HAT0Y: u16 = 0x11;
const BTN_TL2: u16 = 0x138;
const BTN_TR2: u16 = 0x139;
const BUTTONS: [(u16, PadButton); 14] = [
    (0x130, PadButton::South),
    (0x131, PadButton::East),
    (0x133, PadButton::North),
    (0x134, PadButton::West),
    (0x136, PadButton::LeftShoulder),
    (0x137, PadButton::RightShoulder),
    (0x13a, PadButton::Select),
    (0x13b, PadButton::Start),
    (0x13d, PadButton::LeftStick),
    (0x13e, PadButton::RightStick),
    (0x220, PadButton::Up),
    (0x221, PadButton::Down),
    (0x222, PadButton::Left),
    (0x223, PadButton::Right),
];

/// One axis as its device describes it. The dead zone that the device suggests is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisRange {
    pub code: u16,
    pub min: i32,
    pub max: i32,
    pub value: i32,
}

#[derive(Clone, Debug)]
pub struct Decoder {
    axes: Vec<AxisRange>,
    right_stick: [u16; 2],
    triggers: [u16; 2],
    /// Buttons, and the triggers of a pad on which they are buttons.
    switches: PadState,
}

impl Decoder {
    /// `None` for a device without two sticks.
    pub fn new(axes: impl IntoIterator<Item = AxisRange>) -> Option<Self> {
        let axes: Vec<_> = axes.into_iter().filter(|axis| axis.min < axis.max).collect();
        let has = |codes: [u16; 2]| codes.iter().all(|code| axes.iter().any(|axis| axis.code == *code));
        // Console drivers put the right stick on RX and RY. Plain HID pads put it on Z and RZ, and triggers on pedals.
        let (right_stick, triggers) = if has([ABS_RX, ABS_RY]) {
            ([ABS_RX, ABS_RY], [ABS_Z, ABS_RZ])
        } else {
            ([ABS_Z, ABS_RZ], [ABS_BRAKE, ABS_GAS])
        };
        (has([ABS_X, ABS_Y]) && has(right_stick)).then_some(Self {
            axes,
            right_stick,
            triggers,
            switches: PadState::default(),
        })
    }

    /// Returns the pad's state at the end of each report, so that X is never seen without its Y.
    pub fn event(&mut self, kind: u16, code: u16, value: i32) -> Option<PadState> {
        match (kind, code) {
            (EV_SYN, SYN_REPORT) => return Some(self.state()),
            (EV_ABS, ABS_HAT0X) => self.hat([PadButton::Left, PadButton::Right], value),
            (EV_ABS, ABS_HAT0Y) => self.hat([PadButton::Up, PadButton::Down], value),
            (EV_ABS, _) => self.axes.iter_mut().filter(|axis| axis.code == code).for_each(|axis| axis.value = value),
            (EV_KEY, BTN_TL2) => self.switches.left_trigger = f32::from(value != 0),
            (EV_KEY, BTN_TR2) => self.switches.right_trigger = f32::from(value != 0),
            (EV_KEY, _) => {
                if let Some((_, button)) = BUTTONS.iter().find(|(known, _)| *known == code) {
                    self.switches.buttons.set(*button, value != 0);
                }
            }
            _ => {}
        }
        None
    }

    pub fn state(&self) -> PadState {
        let stick =
            |codes: [u16; 2]| Vec2::from(codes.map(|code| self.share(code).map_or(0.0, |share| share * 2.0 - 1.0)));
        PadState {
            left: stick([ABS_X, ABS_Y]) * Vec2::new(1.0, -1.0),
            right: stick(self.right_stick) * Vec2::new(1.0, -1.0),
            left_trigger: self.share(self.triggers[0]).unwrap_or(self.switches.left_trigger),
            right_trigger: self.share(self.triggers[1]).unwrap_or(self.switches.right_trigger),
            buttons: self.switches.buttons,
        }
    }

    /// Most drivers give the directional pad as two axes.
    fn hat(&mut self, [less, more]: [PadButton; 2], value: i32) {
        self.switches.buttons.set(less, value < 0);
        self.switches.buttons.set(more, value > 0);
    }

    /// How far along its range an axis is, from 0 to 1.
    fn share(&self, code: u16) -> Option<f32> {
        let axis = self.axes.iter().find(|axis| axis.code == code)?;
        let [min, max, value] = [axis.min, axis.max, axis.value].map(f64::from);
        Some(((value - min) / (max - min)).clamp(0.0, 1.0) as f32)
    }
}
