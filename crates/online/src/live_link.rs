//! The live link between Hitlab and a studio's game: JSON Lines over TCP. Here are its limits, its first line and its
//! replies. What a shot's line holds is the shot log's business, and the sockets are elsewhere.

use core::time::Duration;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Map, Value, json};

pub const USUAL_LINK_ADDRESS: &str = "127.0.0.1:27415";
pub const LINK_FORMAT: u64 = 1;
pub const LONGEST_HEADER: usize = 4 << 10;
pub const HEADER_WITHIN: Duration = Duration::from_secs(5);
pub const MOST_GAMES: usize = 128;
const LINES_A_SECOND: f64 = 50_000.0;
const BYTES_A_SECOND: f64 = (64 << 20) as f64;
const SHORTEST_TOKEN: usize = 16;

pub type JsonObject = Map<String, Value>;

/// What a game on another machine must send. `Debug` hides it.
#[derive(Clone)]
pub struct LinkToken(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a token is one word of {SHORTEST_TOKEN} characters or more; delete this file to have one made")]
pub struct BadToken;

/// Why a connection is closed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkRefusal {
    /// Whatever sent this is no game, and gets no answer.
    #[error("it did not open with a shot log's header")]
    Stranger,
    #[error("the first line must be a header with \"format\": {LINK_FORMAT}")]
    Format,
    #[error("the header's token is missing or wrong")]
    Token,
    #[error("the header is bad: {0}")]
    Header(String),
    #[error("a line is longer than the limit of 1 MiB")]
    LongLine,
    #[error("there are {MOST_GAMES} connections already")]
    Full,
    #[error("{0}")]
    Log(String),
}

/// A game's first line.
#[derive(Debug, PartialEq)]
pub struct LinkGreeting {
    pub header: JsonObject,
    pub wants_replies: bool,
}

/// A line from Hitlab to a game.
pub enum LinkReply<'a> {
    Welcome,
    Edit { kind: &'a str, file: &'a str, ron: String, values: Value },
    Received(u64),
    BadLine { line: u64, cause: &'a str },
    Refused(&'a LinkRefusal),
}

impl LinkToken {
    pub fn random() -> Self {
        Self(URL_SAFE_NO_PAD.encode(crate::transport::unguessable::<24>()))
    }

    pub fn read(text: &str) -> Result<Self, BadToken> {
        let word = text.trim();
        (word.len() >= SHORTEST_TOKEN && !word.contains(char::is_whitespace)).then(|| Self(word.into())).ok_or(BadToken)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// It takes as long wherever the two differ.
    fn is(&self, sent: &str) -> bool {
        let differing = self.0.bytes().zip(sent.bytes()).fold(0, |bits, (own, other)| bits | (own ^ other));
        std::hint::black_box(differing) == 0 && self.0.len() == sent.len()
    }
}

impl fmt::Debug for LinkToken {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Token(hidden)")
    }
}

/// A line without the byte order mark and the spaces that a writer may put around it.
pub fn bare_line(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// A header as it may be logged: without the keys that are the link's own.
pub fn loggable(mut header: JsonObject) -> JsonObject {
    header.retain(|key, _| !["token", "replies"].iter().any(|own| key.eq_ignore_ascii_case(own)));
    header
}

impl LinkGreeting {
    pub fn read(line: &[u8], token: Option<&LinkToken>) -> Result<Self, LinkRefusal> {
        let header: JsonObject = serde_json::from_slice(bare_line(line)).map_err(|_| LinkRefusal::Stranger)?;
        let value = |name: &str| header.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        if token.is_some_and(|token| !value("token").and_then(Value::as_str).is_some_and(|sent| token.is(sent.trim())))
        {
            return Err(LinkRefusal::Token);
        } else if value("format").and_then(Value::as_f64) != Some(LINK_FORMAT as f64) {
            return Err(LinkRefusal::Format);
        }
        Ok(Self { wants_replies: value("replies") == Some(&Value::Bool(true)), header: loggable(header) })
    }
}

impl LinkReply<'_> {
    /// With its line end.
    pub fn line(self) -> String {
        let object = match self {
            Self::Welcome => json!({ "hitlab": env!("CARGO_PKG_VERSION"), "format": LINK_FORMAT }),
            Self::Edit { kind, file, ron, values } => {
                json!({ "edit": kind, "name": values["name"], "file": file, "ron": ron, "values": values })
            }
            Self::Received(lines) => json!({ "received": lines }),
            Self::BadLine { line, cause } => json!({ "error": cause, "line": line }),
            Self::Refused(refusal) => json!({ "refused": refusal.to_string() }),
        };
        format!("{object}\n")
    }
}

/// Holds one connection to its rate. A quiet one may send a second's worth at once.
#[derive(Default)]
pub struct LinkPace {
    /// When all that was read so far is paid for.
    paid_at: Duration,
}

impl LinkPace {
    /// How long to wait before reading on. `now` counts from any fixed moment.
    pub fn wait_after(&mut self, now: Duration, lines: usize, bytes: usize) -> Duration {
        let cost_s = (lines as f64 / LINES_A_SECOND).max(bytes as f64 / BYTES_A_SECOND);
        self.paid_at = self.paid_at.max(now) + Duration::from_secs_f64(cost_s);
        self.paid_at.saturating_sub(now + Duration::from_secs(1))
    }
}
