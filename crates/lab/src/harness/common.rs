//! The axes that every benchmark shares, and what each changes in a setup.

use super::axis::{Axis, AxisFileKind, AxisValues};
use super::cell::Cell;
use super::level::{AxisLevel, typed};

pub struct Common {
    pub axis: Axis,
    /// The scenario's fields that take its value.
    pub paths: &'static [&'static str],
    /// The share of the value that each of them gets.
    pub share: f64,
}

impl Common {
    pub fn named(key: &str) -> Option<&'static Self> {
        COMMON.iter().find(|common| common.axis.key == key)
    }

    /// Its value in a cell that does not sweep it.
    pub fn read(&self, cell: &Cell) -> AxisLevel {
        match self.axis.takes {
            AxisValues::Words(_) => AxisLevel::Word(cell.setup.scenario.netcode.rewind.name().to_owned()),
            takes => takes.default_in(cell),
        }
    }
}

macro_rules! every_leg {
    ($field:literal) => {
        &[
            concat!("shooter.link.up.", $field),
            concat!("shooter.link.down.", $field),
            concat!("victim.link.up.", $field),
            concat!("victim.link.down.", $field),
        ]
    };
}

const fn axis(
    [key, flag, label, unit, help]: [&'static str; 5],
    takes: AxisValues,
    paths: &'static [&'static str],
) -> Common {
    Common { axis: Axis { key, flag, label, unit, help, takes }, paths, share: 1.0 }
}

const fn numbers(least: f64, most: f64, default: fn(&Cell) -> f64) -> AxisValues {
    AxisValues::Numbers { least, most, default }
}

/// In the order that they are applied: a link before the numbers that override its fields.
pub const COMMON: &[Common] = &[
    axis(
        ["link", "link", "Shooter's link", "", "The shooter's whole connection: a link preset or file"],
        AxisValues::Files(AxisFileKind::Link),
        &[],
    ),
    Common {
        share: 0.5,
        ..axis(
            ["rtt_ms", "rtt", "Ping", "ms", "Both clients' ping (round-trip time), half each way"],
            numbers(0.0, 10000.0, |cell| cell.round_trip_ms(0)),
            every_leg!("latency_ms"),
        )
    },
    axis(
        [
            "population",
            "population",
            "Population",
            "",
            "The shooter's connection, as weighted groups: built-in, or a file",
        ],
        AxisValues::Files(AxisFileKind::Population),
        &[],
    ),
    axis(
        ["jitter_ms", "jitter", "Jitter", "ms", "Standard deviation of a normal delay on each packet, each way"],
        numbers(0.0, 1000.0, |cell| typed(cell.setup.scenario.shooter.link.up.jitter_ms)),
        every_leg!("jitter_ms"),
    ),
    axis(
        ["loss_percent", "loss", "Loss", "%", "Packets lost, each way"],
        numbers(0.0, 100.0, |cell| typed(cell.setup.scenario.shooter.link.up.loss_percent)),
        every_leg!("loss_percent"),
    ),
    axis(
        ["trace", "trace", "Recording", "", "A latency recording for the shooter's ping, or `none`"],
        AxisValues::Files(AxisFileKind::Recording),
        &[],
    ),
    axis(
        ["tick_hz", "tick", "Tick rate", "Hz", "How often the server steps the world"],
        numbers(5.0, 512.0, |cell| typed(cell.setup.scenario.netcode.tick_hz)),
        &["netcode.tick_hz"],
    ),
    axis(
        ["snapshot_hz", "snapshot-rate", "Snapshot rate", "Hz", "How often the server sends, at most once a tick"],
        numbers(5.0, 512.0, |cell| typed(cell.setup.scenario.netcode.snapshot_rate())),
        &["netcode.snapshot_hz"],
    ),
    axis(
        ["interp", "interp", "Interpolation", "snapshots", "How far behind the snapshots others are drawn"],
        numbers(0.0, 32.0, |cell| typed(cell.setup.scenario.netcode.interp)),
        &["netcode.interp"],
    ),
    axis(
        ["fps", "fps", "Frame rate", "fps", "Both clients' frame rate"],
        numbers(4.0, 1000.0, |cell| typed(cell.setup.scenario.shooter.fps)),
        &["shooter.fps", "victim.fps"],
    ),
    axis(
        ["max_rewind_ms", "max-rewind", "Rewind cap", "ms", "The furthest that lag compensation looks back"],
        numbers(0.0, 2000.0, |cell| typed(cell.setup.scenario.netcode.max_rewind_ms)),
        &["netcode.max_rewind_ms"],
    ),
    axis(
        [
            "rewind",
            "rewind",
            "Rewind policy",
            "",
            "Lag compensation (rewind): which past the server judges a shot against",
        ],
        AxisValues::Words(&["exact", "view-time", "nearest-tick", "ping", "none"]),
        &["netcode.rewind"],
    ),
    axis(
        ["weapon", "weapon", "Weapon", "", "A built-in weapon or a file"],
        AxisValues::Files(AxisFileKind::Weapon),
        &[],
    ),
    axis(
        ["character", "character", "Character", "", "A built-in character or a file"],
        AxisValues::Files(AxisFileKind::Character),
        &[],
    ),
    axis(
        ["profile", "profile", "Aim profile", "", "A built-in aim profile or a file"],
        AxisValues::Files(AxisFileKind::Profile),
        &[],
    ),
];
