//! Which keys and buttons work each control of the game.

use std::collections::BTreeMap;

use eframe::egui::{Event, Key, PointerButton};
use serde::{Deserialize, Serialize};

use self::Switch::{Key as Keyboard, Mouse, Pad};
use crate::platform::gamepad::{PadButton, PadState};

const TRIGGER_PULL: f32 = 0.3;

macro_rules! controls {
    ($($control:ident $stored:literal $label:literal [$($desk:expr),*] [$($pad:expr),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Control {
            $($control),*
        }

        impl Control {
            pub const ALL: [Self; [$($stored),*].len()] = [$(Self::$control),*];

            pub fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }

            /// Its name in the settings file.
            fn stored(self) -> &'static str {
                [$($stored),*][self as usize]
            }
        }

        impl Default for Bindings {
            fn default() -> Self {
                Self([$([places(&[$($desk),*]), places(&[$($pad),*])]),*])
            }
        }
    };
}

controls! {
    Forward "forward" "Forward" [Keyboard(Key::W)] [];
    Left "left" "Left" [Keyboard(Key::A)] [];
    Back "back" "Back" [Keyboard(Key::S)] [];
    Right "right" "Right" [Keyboard(Key::D)] [];
    Jump "jump" "Jump, mantle" [Keyboard(Key::Space)] [Pad(PadButton::South)];
    Crouch "crouch" "Crouch" [Keyboard(Key::C)] [Pad(PadButton::East)];
    Sprint "sprint" "Sprint" [Keyboard(Key::ShiftLeft)] [Pad(PadButton::LeftStick)];
    Slide "slide" "Slide" [Keyboard(Key::ControlLeft)] [];
    Fire "fire" "Fire" [Mouse(PointerButton::Primary), Keyboard(Key::F)] [Switch::RightTrigger];
    Ads "sights" "Aim down sights" [Mouse(PointerButton::Secondary), Keyboard(Key::Q)] [Switch::LeftTrigger];
    Reload "reload" "Reload" [Keyboard(Key::R)] [Pad(PadButton::West)];
    FirstSlot "slot_1" "First weapon" [Keyboard(Key::Num1)] [];
    SecondSlot "slot_2" "Sidearm" [Keyboard(Key::Num2)] [];
    ThirdSlot "slot_3" "Knife" [Keyboard(Key::Num3)] [];
    Swap "swap" "Next weapon" [Switch::WheelDown, Switch::WheelUp] [Pad(PadButton::RightShoulder)];
    Use "use" "Pick up, plant, defuse" [Keyboard(Key::E)] [Pad(PadButton::Right)];
    Drop "drop" "Drop the weapon" [Keyboard(Key::X)] [Pad(PadButton::Down)];
    Frag "frag" "Throw a frag" [Keyboard(Key::G)] [Pad(PadButton::LeftShoulder)];
    Flash "flash" "Throw a flashbang" [Keyboard(Key::T)] [Pad(PadButton::Left)];
    Sensor "sensor" "Throw a sensor" [Keyboard(Key::V)] [Pad(PadButton::RightStick)];
    Buy "buy" "Buy, choose a loadout" [Keyboard(Key::B)] [Pad(PadButton::Up)];
    Scoreboard "scoreboard" "Scoreboard" [Keyboard(Key::Tab)] [Pad(PadButton::Select)];
    Talk "talk" "Push to talk" [Keyboard(Key::Z)] [Pad(PadButton::North)];
    Gyro "gyro" "Gyro button" [Keyboard(Key::H)] [];
    LookUp "look_up" "Look stick up" [Keyboard(Key::ArrowUp)] [];
    LookLeft "look_left" "Look stick left" [Keyboard(Key::ArrowLeft)] [];
    LookDown "look_down" "Look stick down" [Keyboard(Key::ArrowDown)] [];
    LookRight "look_right" "Look stick right" [Keyboard(Key::ArrowRight)] [];
}

impl Control {
    pub const SLOTS: [Self; 3] = [Self::FirstSlot, Self::SecondSlot, Self::ThirdSlot];
}

/// Something that is down or up. A key goes by its place, so WASD is the same four keys on any layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Key(Key),
    Mouse(PointerButton),
    WheelUp,
    WheelDown,
    Pad(PadButton),
    LeftTrigger,
    RightTrigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputDevice {
    /// The keyboard and the mouse.
    Desk,
    Gamepad,
}

/// A control has two places for a switch on each device.
type BindingSlots = [Option<Switch>; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Bindings([[BindingSlots; 2]; Control::ALL.len()]);

/// The names of each control's switches.
type Stored = BTreeMap<String, Vec<String>>;

fn places(switches: &[Switch]) -> BindingSlots {
    [0, 1].map(|place| switches.get(place).copied())
}

/// All but the keys, with their names in the settings file and on screen.
const NAMED: [(Switch, &str, &str); 22] = [
    (Switch::Mouse(PointerButton::Primary), "MouseLeft", "Left button"),
    (Switch::Mouse(PointerButton::Secondary), "MouseRight", "Right button"),
    (Switch::Mouse(PointerButton::Middle), "MouseMiddle", "Middle button"),
    (Switch::Mouse(PointerButton::Extra1), "Mouse4", "Mouse 4"),
    (Switch::Mouse(PointerButton::Extra2), "Mouse5", "Mouse 5"),
    (Switch::WheelUp, "WheelUp", "Wheel up"),
    (Switch::WheelDown, "WheelDown", "Wheel down"),
    (Switch::Pad(PadButton::South), "PadSouth", "South"),
    (Switch::Pad(PadButton::East), "PadEast", "East"),
    (Switch::Pad(PadButton::West), "PadWest", "West"),
    (Switch::Pad(PadButton::North), "PadNorth", "North"),
    (Switch::Pad(PadButton::LeftShoulder), "PadLeftShoulder", "LB"),
    (Switch::Pad(PadButton::RightShoulder), "PadRightShoulder", "RB"),
    (Switch::Pad(PadButton::LeftStick), "PadLeftStick", "L3"),
    (Switch::Pad(PadButton::RightStick), "PadRightStick", "R3"),
    (Switch::Pad(PadButton::Select), "PadSelect", "Select"),
    (Switch::Pad(PadButton::Up), "PadUp", "D-pad up"),
    (Switch::Pad(PadButton::Down), "PadDown", "D-pad down"),
    (Switch::Pad(PadButton::Left), "PadLeft", "D-pad left"),
    (Switch::Pad(PadButton::Right), "PadRight", "D-pad right"),
    (Switch::LeftTrigger, "PadLeftTrigger", "LT"),
    (Switch::RightTrigger, "PadRightTrigger", "RT"),
];

impl Switch {
    /// The switch that an event moves, and whether it went down. A wheel never comes up.
    pub fn of(event: &Event) -> Option<(Self, bool)> {
        match *event {
            Event::Key { key, physical_key, pressed, .. } => Some((Self::Key(physical_key.unwrap_or(key)), pressed)),
            Event::PointerButton { button, pressed, .. } => Some((Self::Mouse(button), pressed)),
            Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                Some((if delta.y > 0.0 { Self::WheelUp } else { Self::WheelDown }, true))
            }
            _ => None,
        }
    }

    pub fn down_on(pad: &PadState) -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(switch, ..)| switch).filter(|switch| match *switch {
            Self::Pad(button) => pad.buttons.has(button),
            Self::LeftTrigger => pad.left_trigger > TRIGGER_PULL,
            Self::RightTrigger => pad.right_trigger > TRIGGER_PULL,
            _ => false,
        })
    }

    pub fn device(self) -> InputDevice {
        match self {
            Self::Key(_) | Self::Mouse(_) | Self::WheelUp | Self::WheelDown => InputDevice::Desk,
            Self::Pad(_) | Self::LeftTrigger | Self::RightTrigger => InputDevice::Gamepad,
        }
    }

    /// Esc and Start always end play, and function keys stay the editor's.
    pub fn is_reserved(self) -> bool {
        match self {
            Self::Key(key) => key == Key::Escape || (Key::F1..=Key::F35).contains(&key),
            _ => self == Self::Pad(PadButton::Start),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Key(Key::ShiftLeft) => "Shift",
            Self::Key(Key::ControlLeft) => "Ctrl",
            Self::Key(Key::AltLeft) => "Alt",
            Self::Key(key) => key.name(),
            _ => self.names().1,
        }
    }

    fn stored(self) -> &'static str {
        if let Self::Key(key) = self { key.name() } else { self.names().0 }
    }

    fn names(self) -> (&'static str, &'static str) {
        NAMED.iter().find(|(switch, ..)| *switch == self).map_or(("PadStart", "Start"), |named| (named.1, named.2))
    }

    fn named(name: &str) -> Option<Self> {
        let other = NAMED.iter().find(|named| named.1 == name).map(|named| named.0);
        other.or(Key::from_name(name).map(Self::Key))
    }
}

impl Bindings {
    pub fn places(&self, control: Control, device: InputDevice) -> BindingSlots {
        self.0[control as usize][device as usize]
    }

    pub fn switches(&self, control: Control) -> impl Iterator<Item = Switch> {
        self.0[control as usize].into_iter().flatten().flatten()
    }

    pub fn control_of(&self, switch: Switch) -> Option<Control> {
        Control::ALL.into_iter().find(|control| self.switches(*control).any(|bound| bound == switch))
    }

    /// A switch works one control. Returns the other one that it was taken from.
    pub fn bind(&mut self, control: Control, place: usize, switch: Switch) -> Option<Control> {
        let before = self.control_of(switch).filter(|before| *before != control);
        for bound in self.0.iter_mut().flatten().flatten() {
            bound.take_if(|bound| *bound == switch);
        }
        self.0[control as usize][switch.device() as usize][place] = Some(switch);
        before
    }

    pub fn clear(&mut self, control: Control, device: InputDevice, place: usize) {
        self.0[control as usize][device as usize][place] = None;
    }
}

impl From<Bindings> for Stored {
    fn from(bindings: Bindings) -> Self {
        let names = |control| bindings.switches(control).map(|switch| switch.stored().to_owned()).collect();
        Control::ALL.into_iter().map(|control| (control.stored().to_owned(), names(control))).collect()
    }
}

/// A control that the file leaves out keeps its default, and one that a later release added is passed over.
impl TryFrom<Stored> for Bindings {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let mut bindings = Self::default();
        for control in Control::ALL {
            let Some(names) = stored.get(control.stored()) else { continue };
            bindings.0[control as usize] = Default::default();
            for name in names {
                let refusal = |cause: &str| format!("bindings.{} has `{name}`, {cause}", control.stored());
                let switch = Switch::named(name).ok_or_else(|| refusal("which is not a key or a button"))?;
                if switch.is_reserved() {
                    return Err(refusal("which the editor keeps for itself"));
                }
                let free = bindings.places(control, switch.device()).iter().position(Option::is_none);
                bindings.bind(control, free.ok_or_else(|| refusal("and a control takes two of a device"))?, switch);
            }
        }
        Ok(bindings)
    }
}
