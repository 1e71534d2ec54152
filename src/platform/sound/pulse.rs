//! Plays through a PulseAudio server, or PipeWire's stand-in for one.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

use super::{SAMPLE_RATE, Silence, Tap};

const PAIR_BYTES: u32 = 8;
/// From a cue to the device. The server's own default is two seconds.
const LATENCY_MS: u32 = 30;
/// A sleeping Bluetooth device takes seconds to wake.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn run(tap: Tap) -> Result<(), Silence> {
    let path = pulseaudio::socket_path_from_env()
        .ok_or_else(|| Silence("no PulseAudio or PipeWire server is running".to_owned()))?;
    let played = UnixStream::connect(&path).map_err(ProtocolError::from).and_then(|socket| play(socket, tap));
    played.map_err(|error| Silence(format!("the sound server at {} failed ({error})", path.display())))
}

fn play(socket: UnixStream, mut tap: Tap) -> Result<(), ProtocolError> {
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.set_write_timeout(Some(PATIENCE))?;
    let mut server = PulseServer { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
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
    fn open_stream(&mut self) -> Result<protocol::CreatePlaybackStreamReply, ProtocolError> {
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // The server lets its own user in whatever the cookie holds, but only if it has the right length.
        let cookie = cookie.unwrap_or_else(|| vec![0; 256]);
        let auth = protocol::AuthParams { version: self.version, supports_shm: false, supports_memfd: false, cookie };
        self.version = self.ask::<protocol::AuthReply>(&Command::Auth(auth))?.version.min(self.version);
        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Hitlab");
        props.set(protocol::Prop::MediaName, c"Game");
        self.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props.clone()))?;
        let format = protocol::SampleFormat::Float32Le;
        self.ask(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec { format, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: BufferAttr {
                target_length: SAMPLE_RATE / 1000 * LATENCY_MS * PAIR_BYTES,
                ..BufferAttr::default()
            },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props,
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
            match protocol::read_command_message(&mut self.message()?.as_slice(), self.version) {
                Ok((_, Command::Request(request))) => return Ok(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => {
                    return Err(std::io::Error::other("it ended the stream").into());
                }
                _ => {}
            }
        }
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
