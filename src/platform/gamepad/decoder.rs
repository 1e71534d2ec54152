//! Linux input events to a pad's raw controls and motion. It does no I/O, so recorded events test it on any system.

use hitlab_aim::PadMotion;

use super::mapping::{PadControl, PadMapping, PadWire};
use super::raw::{RawControl, RawPad};
use super::state::PadButton;

// Numbers from the kernel's input-event-codes.h.
const EV_SYN: u16 = 0;
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const SYN_REPORT: u16 = 0;
const ABS_XY: [u16; 2] = [0, 1];
const ABS_Z_RZ: [u16; 2] = [2, 5];
const ABS_RX_RY: [u16; 2] = [3, 4];
const ABS_BRAKE_GAS: [u16; 2] = [10, 9];
const ABS_HATS: std::ops::Range<u16> = 0x10..0x18;
const BTN_JOYSTICK: u16 = 0x120;
const BTN_SOUTH: u16 = 0x130;
const BTN_TL2_TR2: [u16; 2] = [0x138, 0x139];
const BUTTONS: [(u16, PadButton); 14] = [
    (BTN_SOUTH, PadButton::South),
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
const HAT_WAYS: [(u8, PadButton); 4] =
    [(1, PadButton::Up), (2, PadButton::Right), (4, PadButton::Down), (8, PadButton::Left)];
const NINTENDO: u16 = 0x057e;

/// One axis as its device describes it. The dead zone that the device suggests is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AxisRange {
    pub code: u16,
    pub min: i32,
    pub max: i32,
    pub value: i32,
    /// For a gyro, the counts in one degree a second.
    pub resolution: i32,
}

/// It numbers the controls as SDL does, which the database's lines rely on.
#[derive(Clone, Debug)]
pub struct Decoder {
    keys: Vec<(u16, bool)>,
    axes: Vec<AxisRange>,
    hat_axes: Vec<AxisRange>,
}

/// A pad's motion sensors are a device of their own: X, Y and Z accelerate, and RX, RY and RZ turn.
#[derive(Clone, Debug)]
pub struct MotionDecoder {
    axes: [AxisRange; 6],
    vendor: u16,
}

impl AxisRange {
    /// From −1 to 1.
    fn position(&self) -> f32 {
        let [min, max, value] = [self.min, self.max, self.value].map(f64::from);
        if min < max { (2.0 * (value - min) / (max - min) - 1.0).clamp(-1.0, 1.0) as f32 } else { 0.0 }
    }
}

fn moved(axes: &mut [AxisRange], code: u16, value: i32) {
    axes.iter_mut().filter(|axis| axis.code == code).for_each(|axis| axis.value = value);
}

impl Decoder {
    /// `None` for a device with no axis, or with no button of a pad or a joystick.
    pub fn new(keys: impl IntoIterator<Item = u16>, axes: impl IntoIterator<Item = AxisRange>) -> Option<Self> {
        let mut keys: Vec<_> = keys.into_iter().map(|code| (code, false)).collect();
        keys.sort_by_key(|(code, _)| (*code < BTN_JOYSTICK, *code));
        let mut axes: Vec<_> = axes.into_iter().collect();
        axes.sort_by_key(|axis| axis.code);
        let is_pad = keys.iter().any(|(code, _)| (BTN_JOYSTICK..=BTN_SOUTH).contains(code)) && !axes.is_empty();
        let (hat_axes, axes) = axes.into_iter().partition(|axis| ABS_HATS.contains(&axis.code));
        is_pad.then_some(Self { keys, axes, hat_axes })
    }

    /// Returns the controls at the end of each report, so that X is never seen without its Y.
    pub fn event(&mut self, kind: u16, code: u16, value: i32) -> Option<RawPad> {
        match (kind, code) {
            (EV_SYN, SYN_REPORT) => return Some(self.raw()),
            (EV_ABS, _) => {
                moved(if ABS_HATS.contains(&code) { &mut self.hat_axes } else { &mut self.axes }, code, value)
            }
            (EV_KEY, _) => self.keys.iter_mut().filter(|key| key.0 == code).for_each(|key| key.1 = value != 0),
            _ => {}
        }
        None
    }

    pub fn raw(&self) -> RawPad {
        let mut raw = RawPad::new();
        raw.extend((0..).zip(&self.keys).map(|(number, key)| (RawControl::Button(number), f32::from(key.1))));
        raw.extend((0..).zip(&self.axes).map(|(number, axis)| (RawControl::Axis(number), axis.position())));
        for (number, hat) in (0..).zip(self.hat_axes.chunk_by(|one, other| one.code / 2 == other.code / 2)) {
            for axis in hat {
                let [less, more] = if axis.code % 2 == 0 { [8, 2] } else { [1, 4] };
                raw.insert(RawControl::Hat(number, less), (axis.position() < -0.5).into());
                raw.insert(RawControl::Hat(number, more), (axis.position() > 0.5).into());
            }
        }
        raw
    }

    /// By the usual meaning of the codes. `None` unless it has a gamepad's buttons and two sticks that rest in the middle.
    pub fn conventional(&self) -> Option<PadMapping> {
        let key = |code| self.keys.iter().position(|key| key.0 == code).map(|at| RawControl::Button(at as u32));
        let axis = |code| self.axes.iter().position(|axis| axis.code == code);
        let pair = |[one, other]: [u16; 2]| Some([axis(one)?, axis(other)?]);
        let is_centered = |at: &usize| self.axes[*at].min < self.axes[*at].max && self.axes[*at].position().abs() < 0.5;
        key(BTN_SOUTH)?;
        // Console drivers put the right stick on RX and RY, and plain HID pads on Z and RZ. Triggers rest at one end.
        let right = [ABS_RX_RY, ABS_Z_RZ].into_iter().filter_map(pair).find(|axes| axes.iter().all(is_centered))?;
        let mut pulled = [ABS_BRAKE_GAS, ABS_Z_RZ, ABS_RX_RY].into_iter().filter_map(pair);
        let triggers = pulled.find(|axes| axes.iter().all(|at| self.axes[*at].position() < -0.5));
        let wired = |at: usize| Some(RawControl::Axis(at as u32));
        let sources =
            [pair(ABS_XY)?.map(wired), right.map(wired), triggers.map_or(BTN_TL2_TR2.map(key), |it| it.map(wired))];
        let analog = PadControl::ALL.into_iter().map(|known| known.0).zip(sources.into_iter().flatten());
        let buttons = BUTTONS.map(|(code, button)| (PadControl::Button(button), key(code)));
        let hat = HAT_WAYS.map(|(way, button)| (PadControl::Button(button), Some(RawControl::Hat(0, way))));
        let wires = analog.chain(buttons).chain(hat).filter_map(|(to, from)| Some(PadWire::new(to, from?)));
        Some(PadMapping { wires: wires.collect(), ..PadMapping::default() })
    }
}

impl MotionDecoder {
    /// `None` without a gyro of three axes that states its scale.
    pub fn new(vendor: u16, axes: &[AxisRange]) -> Option<Self> {
        let found: Vec<_> = (0..6).filter_map(|code| axes.iter().find(|axis| axis.code == code).copied()).collect();
        let axes: [AxisRange; 6] = found.try_into().ok()?;
        axes[3..].iter().all(|axis| axis.resolution > 0).then_some(Self { axes, vendor })
    }

    pub fn event(&mut self, kind: u16, code: u16, value: i32) -> Option<PadMotion> {
        if kind == EV_ABS {
            moved(&mut self.axes, code, value);
        }
        let [ax, ay, az, x, y, z] = self.axes.map(|axis| axis.value as f32 / axis.resolution.max(1) as f32);
        // Nintendo's driver has X forward, Y to the left and Z up.
        let turned = |[x, y, z]: [f32; 3]| if self.vendor == NINTENDO { [-y, z, -x] } else { [x, y, z] };
        let motion = PadMotion { rate_dps: turned([x, y, z]), acceleration: turned([ax, ay, az]), button: false };
        ((kind, code) == (EV_SYN, SYN_REPORT)).then_some(motion)
    }
}
