//! Plays and records through a PulseAudio server, or PipeWire's stand-in for one.

use std::ffi::CStr;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

use super::{Intake, MicrophoneFault, SAMPLE_RATE, Silence, Tap};

const PAIR_BYTES: u32 = 8;
/// From a cue to the device. The server's own default is two seconds.
const LATENCY_MS: u32 = 30;
/// A sleeping Bluetooth device takes seconds to wake.
const PATIENCE: Duration = Duration::from_secs(10);
/// The microphone's samples come in pieces of this length.
const PIECE_MS: u32 = 10;
/// The channel of what is not sound.
const COMMANDS: u32 = u32::MAX;

pub fn run(tap: Tap) -> Result<(), Silence> {
    visit(|server| play(server, tap)).map_err(Silence)
}

pub fn record(intake: Intake) -> Result<(), MicrophoneFault> {
    visit(|server| listen(server, &intake)).and_then(|listened| listened).map_err(MicrophoneFault)
}

/// The error is the cause, in words.
fn visit<T>(stay: impl FnOnce(PulseServer) -> Result<T, ProtocolError>) -> Result<T, String> {
    let path = pulseaudio::socket_path_from_env().ok_or("no PulseAudio or PipeWire server is running")?;
    let stayed = UnixStream::connect(&path).map_err(ProtocolError::from).and_then(PulseServer::greet).and_then(stay);
    stayed.map_err(|error| format!("the sound server at {} failed ({error})", path.display()))
}

/// The inner error says why there is nothing to listen to.
fn listen(mut server: PulseServer, intake: &Intake) -> Result<Result<(), String>, ProtocolError> {
    let stream: protocol::CreateRecordStreamReply =
        server.ask(&Command::CreateRecordStream(protocol::RecordStreamParams {
            sample_spec: sample_spec(1),
            channel_map: protocol::ChannelMap::mono(),
            buffer_attr: BufferAttr { fragment_size: SAMPLE_RATE / 1000 * PIECE_MS * 4, ..BufferAttr::default() },
            // If the microphone is unplugged, the stream must end and not go on with some other input.
            flags: StreamFlags { adjust_latency: true, no_move: true, ..StreamFlags::default() },
            props: props(c"Voice chat"),
            ..Default::default()
        }))?;
    // With no microphone, the server offers a copy of all that the machine plays.
    if stream.sink_name.is_some_and(|name| name.as_bytes().ends_with(b".monitor")) {
        return Ok(Err("the system's default input is its own output, not a microphone".to_owned()));
    }
    loop {
        let message = server.message()?;
        let samples: Vec<f32> = if protocol::read_descriptor(&mut message.as_slice())?.channel != COMMANDS {
            message[protocol::DESCRIPTOR_SIZE..].as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()
        } else if let Some(Command::RecordStreamKilled(_)) = server.command(&message) {
            return Ok(Err("it was unplugged".to_owned()));
        } else {
            Vec::new()
        };
        if !intake.take(&samples) {
            return Ok(Ok(()));
        }
    }
}

fn sample_spec(channels: u8) -> protocol::SampleSpec {
    protocol::SampleSpec { format: protocol::SampleFormat::Float32Le, channels, sample_rate: SAMPLE_RATE }
}

fn props(purpose: &CStr) -> protocol::Props {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::ApplicationName, c"Hitlab");
    props.set(protocol::Prop::MediaName, purpose);
    props
}

fn play(mut server: PulseServer, mut tap: Tap) -> Result<(), ProtocolError> {
    let stream = server.open_stream()?;
    let (mut wanted_bytes, mut pairs) = (stream.requested_bytes, Vec::new());
    loop {
        pairs.resize((wanted_bytes / PAIR_BYTES).min(SAMPLE_RATE) as usize, [0.0; 2]);
        if !tap.fill(&mut pairs) {
            return Ok(());
        }
        if !pairs.is_empty() {
            let bytes: Vec<u8> = pairs.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
            protocol::write_memblock(server.socket.get_mut(), stream.channel, &bytes, 0)?;
        }
        wanted_bytes = server.next_request()?;
    }
}

struct PulseServer {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl PulseServer {
    fn greet(socket: UnixStream) -> Result<Self, ProtocolError> {
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut server = Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // The server lets its own user in whatever the cookie holds, but only if it has the right length.
        let cookie = cookie.unwrap_or_else(|| vec![0; 256]);
        let auth = protocol::AuthParams { version: server.version, supports_shm: false, supports_memfd: false, cookie };
        server.version = server.ask::<protocol::AuthReply>(&Command::Auth(auth))?.version.min(server.version);
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props(c"Game")))?;
        Ok(server)
    }

    fn open_stream(&mut self) -> Result<protocol::CreatePlaybackStreamReply, ProtocolError> {
        self.ask(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: sample_spec(2),
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: BufferAttr {
                target_length: SAMPLE_RATE / 1000 * LATENCY_MS * PAIR_BYTES,
                ..BufferAttr::default()
            },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props: props(c"Game"),
            ..Default::default()
        }))
    }

    fn ask<R: CommandReply>(&mut self, command: &Command) -> Result<R, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        let message = self.message()?;
        Ok(protocol::read_reply_message(&mut message.as_slice(), self.version)?.1)
    }

    /// How many bytes the server wants next. Its other news, such as an underrun or a move, needs no answer.
    fn next_request(&mut self) -> Result<u32, ProtocolError> {
        loop {
            let message = self.message()?;
            match self.command(&message) {
                Some(Command::Request(request)) => return Ok(request.length),
                Some(Command::PlaybackStreamKilled(_)) => {
                    return Err(std::io::Error::other("it ended the stream").into());
                }
                _ => {}
            }
        }
    }

    fn command(&self, mut message: &[u8]) -> Option<Command> {
        protocol::read_command_message(&mut message, self.version).ok().map(|(_, command)| command)
    }

    /// One whole message, so that one which the library reads only in part cannot put the next out of step.
    fn message(&mut self) -> Result<Vec<u8>, ProtocolError> {
        if self.socket.fill_buf()?.is_empty() {
            return Err(std::io::Error::other("it closed the connection").into());
        }
        let mut message = vec![0; protocol::DESCRIPTOR_SIZE];
        self.socket.read_exact(&mut message)?;
        let length = protocol::read_descriptor(&mut message.as_slice())?.length;
        self.socket.by_ref().take(length.into()).read_to_end(&mut message)?;
        Ok(message)
    }
}
