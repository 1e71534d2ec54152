//! Ready-made sweeps for what network engineers ask first.

pub struct BenchQuestion {
    pub text: &'static str,
    pub how: &'static str,
    pub bench: &'static str,
    pub axes: &'static [(&'static str, &'static str)],
    /// The axis to put across the plots.
    pub along: &'static str,
    pub needs_recording: bool,
}

pub const QUESTIONS: &[BenchQuestion] = &[
    BenchQuestion {
        text: "Is 128 Hz worth it?",
        how: "Peeker's advantage at each tick rate",
        bench: "peek",
        axes: &[("rtt_ms", "20, 60, 120"), ("tick_hz", "20, 32, 64, 128")],
        along: "tick_hz",
        needs_recording: false,
    },
    BenchQuestion {
        text: "What cap should we ship?",
        how: "Lost hits against hits behind cover",
        bench: "cover",
        // On a perfectly steady link every shot needs the same rewind, and the curve is a single step.
        axes: &[
            ("jitter_ms", "15"),
            ("rtt_ms", "60, 120, 200"),
            ("max_rewind_ms", "50, 75, 100, 125, 150, 200, 250, 300"),
        ],
        along: "max_rewind_ms",
        needs_recording: false,
    },
    BenchQuestion {
        text: "What does Wi-Fi do to shots?",
        how: "Hits lost on typical links, at each cap",
        bench: "hitreg",
        axes: &[("link", "cable, busy-wifi, mobile"), ("max_rewind_ms", "100, 150, 200, 300")],
        along: "max_rewind_ms",
        needs_recording: false,
    },
    BenchQuestion {
        text: "What does this player's link do?",
        how: "The same, from their ping log",
        bench: "hitreg",
        axes: &[("trace", "none"), ("max_rewind_ms", "100, 150, 200, 300")],
        along: "max_rewind_ms",
        needs_recording: true,
    },
];
