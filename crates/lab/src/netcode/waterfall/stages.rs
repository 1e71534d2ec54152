//! The stages that a waterfall names.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DelayStage {
    /// Its name in JSON.
    pub key: &'static str,
    pub label: &'static str,
    pub place: StagePlace,
    /// What it is, and the settings that change it.
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StagePlace {
    Client,
    Network,
    Server,
    Screen,
}

impl StagePlace {
    pub const ALL: [Self; 4] = [Self::Client, Self::Network, Self::Server, Self::Screen];

    pub fn label(self) -> &'static str {
        match self {
            Self::Client => "Client",
            Self::Network => "Network",
            Self::Server => "Server",
            Self::Screen => "Screen",
        }
    }
}

macro_rules! stages {
    ($($name:ident = $key:literal, $label:literal, $place:ident, $help:literal;)*) => {$(
        pub const $name: DelayStage = DelayStage { key: $key, label: $label, place: StagePlace::$place, help: $help };
    )*};
}

stages! {
    INPUT = "input", "Input sampling", Client,
        "From the press to the frame that reads it. Set by Frame rate and Input sampling.";
    SEND = "send", "Send rate", Client,
        "The wait for the client's next packet. Set by Client send rate and Move combining.";
    UPLINK = "uplink", "Uplink", Network, "The way to the server, with any repeats after a loss.";
    SERVER_SOCKET = "server_socket", "Server socket", Server,
        "From a packet's arrival until the server reads it. Set by Server reads and Tick rate.";
    INPUT_BUFFER = "input_buffer", "Input buffer", Server,
        "The wait for its tick. Set by Input buffer and Fixed input buffer, and for a shot by Server fires.";
    SNAPSHOT = "snapshot", "Next snapshot", Server,
        "Until a tick that is sent. Set by Snapshot rate. Below zero, the client extrapolated.";
    SERVER_FRAME = "server_frame", "Server frame", Server,
        "The server's work before its packets leave. Set by Server frame time.";
    REPLICATION = "replication", "Replication", Server, "A snapshot's further wait. Set by Replication delay.";
    DOWNLINK = "downlink", "Downlink", Network, "The way from the server, or that of a later packet after a loss.";
    CLIENT_SOCKET = "client_socket", "Client socket", Client,
        "From a packet's arrival until the client reads it. Set by Client reads and Frame rate.";
    INTERPOLATION = "interpolation", "Interpolation", Client,
        "The snapshot's wait until it is drawn. Set by Interpolation and Fixed interpolation.";
    SMOOTHING = "smoothing", "Smoothing", Client, "How far the smoothed body trails. Set by Remote smoothing.";
    NEXT_FRAME = "next_frame", "Next frame", Client, "Until a frame draws the hit marker. Set by Frame rate.";
    OWN_STEP = "own_step", "Own step", Client,
        "Until the peeker's camera has come that far. It is drawn between its last two ticks.";
    GEOMETRY = "geometry", "Geometry", Screen,
        "How much later the peeker shows than it sees, by the shape of the bodies and their distances from the corner. It comes in whole frames.";
    RENDER_QUEUE = "render_queue", "Render queue", Screen, "The frames that go ahead of this one. Set by Render queue.";
    DISPLAY = "display", "Display", Screen, "Until its light reaches the player. Set by Display latency.";
    ON_SCREEN = "on_screen", "On screen", Screen, "How long that frame had been showing when the trigger was pulled.";
}
