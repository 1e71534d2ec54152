//! The queues of a real engine, from a player's finger to the server and on to another player's eyes.

use hitlab_schema::{choice, record};

use crate::time::Span;

record! {
    /// The stages of an engine. Left out, nothing waits in any of them.
    #[derive(Copy)]
    pub struct Pipeline {
        /// When a client reads the trigger. Steps are always read once a tick, and the view turns in every frame.
        input: InputSampling = InputSampling::EachFrame => ("Input sampling"),
        /// The most packets that a client sends in a second. The moves between two are combined. Left out, one a tick.
        send_hz: Option<f32> = None => ("Client send rate", "Hz", 10.0..=512.0),
        /// What waits for a client's next packet, if it has a send rate.
        combining: Combining = Combining::Moves => ("Move combining"),
        /// When the server reads its socket.
        server_reads: ServerPolling = ServerPolling::OnArrival => ("Server reads"),
        /// Added to the input buffer, whatever the tick rate.
        input_buffer_ms: f32 = 0.0 => ("Fixed input buffer", "ms", 0.0..=200.0),
        /// When the server simulates a shot.
        server_fires: ShotTiming = ShotTiming::WhenRead => ("Server fires"),
        /// The server's work before a tick's packets leave. It is never longer than a tick.
        server_frame_ms: f32 = 0.0 => ("Server frame time", "ms", 0.0..=200.0),
        /// How long a snapshot waits after that, as when the next tick sends it.
        replication_ticks: f32 = 0.0 => ("Replication delay", "ticks", 0.0..=4.0),
        /// When a client reads its socket.
        client_reads: ClientPolling = ClientPolling::OnArrival => ("Client reads"),
        /// Added to the interpolation delay, whatever the snapshot rate.
        interp_ms: f32 = 0.0 => ("Fixed interpolation", "ms", 0.0..=500.0),
        /// Others are drawn at their mean position over this long. That is half as long behind, and rounds their turns.
        smoothing_ms: f32 = 0.0 => ("Remote smoothing", "ms", 0.0..=250.0),
        /// How many more frames start before a frame goes to the display. It delays bots' reactions, not shots.
        render_queue: u8 = 0 => ("Render queue", "frames", 0..=8),
    }
}

choice! {
    /// When a client reads the trigger.
    #[derive(Copy, Eq)]
    pub enum InputSampling {
        /// In every frame.
        EachFrame,
        /// In the frames that step a tick. A press between two is kept for the second.
        EachTick,
    }
}

choice! {
    /// What waits for a client's next packet.
    #[derive(Copy, Eq)]
    pub enum Combining {
        /// Only moves. A shot sends a packet at once, as a remote procedure call does.
        Moves,
        /// Shots too, as when they are buttons in a move.
        MovesAndShots,
    }
}

choice! {
    /// When the server reads its socket.
    #[derive(Copy, Eq)]
    pub enum ServerPolling {
        /// As each packet comes.
        OnArrival,
        /// At the start of each tick.
        EachTick,
    }
}

choice! {
    /// When the server simulates a shot.
    #[derive(Copy, Eq)]
    pub enum ShotTiming {
        /// As soon as it has read the packet.
        WhenRead,
        /// In the tick that the shooter had predicted, after the input buffer.
        OnItsTick,
    }
}

choice! {
    /// When a client reads its socket.
    #[derive(Copy, Eq)]
    pub enum ClientPolling {
        /// As each packet comes.
        OnArrival,
        /// At the start of each frame.
        EachFrame,
    }
}

impl Pipeline {
    /// How far smoothing looks to either side of the drawn time.
    pub fn smoothing_reach(&self) -> Span {
        Span::from_ms(self.smoothing_ms / 2.0)
    }
}
