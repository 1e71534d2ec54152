//! A connection to a hub is one stream of frames each way. Requests are answered in their order.

use core::net::SocketAddr;

use iroh::endpoint::{Connection, ConnectionError, RecvStream, SendStream, VarInt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;

use crate::hub::invite::InviteProof;
use crate::hub::limits::MAX_UPLOAD_BYTES;
use crate::hub::matchmaker::HubPing;
use crate::hub::requests::{HubRefusal, HubReply};
use crate::hub::service::HubRole;
use crate::hub::view::HubView;
use crate::lobby::PlayerName;

/// Its number changes with any message.
pub const HUB_ALPN: &[u8] = b"hitlab/hub/1";
pub const LONGEST_GREETING: usize = 512;
pub const LONGEST_FRAME: usize = MAX_UPLOAD_BYTES + 1024;

/// The codes with which a connection is closed. A program that ends closes all of its own with the first.
pub const GOODBYE: VarInt = VarInt::from_u32(0);
pub const BROKEN_OFF: VarInt = VarInt::from_u32(1);
const REFUSED: VarInt = VarInt::from_u32(2);

/// A client's first frame. All that follow are requests.
#[derive(Serialize, Deserialize)]
pub struct HubGreeting {
    pub role: HubRole,
    pub is_back: bool,
    pub proof: Option<InviteProof>,
    pub name: Option<PlayerName>,
}

/// The first is a view. A view that a request changed comes before that request's reply.
#[derive(Serialize, Deserialize)]
pub enum HubFrame {
    View(Box<HubView>),
    Reply(Result<HubReply, HubRefusal>),
    Notice(HubRefusal),
    /// Where the client's packets come from, beyond its router. Other players aim there to punch a hole.
    SeenAt(SocketAddr),
}

/// With its length before it.
pub fn framed(message: &impl Serialize) -> Vec<u8> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).expect("a message fits in memory");
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    frame
}

pub async fn write_frame(stream: &mut SendStream, frame: &[u8]) -> Result<(), HubRefusal> {
    stream.write_all(frame).await.map_err(|_| HubRefusal::Unreachable)
}

/// Also returns its length. Memory is taken as the bytes come, not as they are promised.
pub async fn read_frame<T: DeserializeOwned>(
    stream: &mut RecvStream,
    longest: usize,
) -> Result<(T, usize), HubRefusal> {
    let length = stream.read_u32_le().await.map_err(|_| HubRefusal::Unreachable)? as usize;
    if length > longest {
        return Err(HubRefusal::TooLarge);
    }
    let mut bytes = Vec::new();
    match stream.take(length as u64).read_to_end(&mut bytes).await {
        Ok(read) if read == length => Ok((postcard::from_bytes(&bytes).map_err(|_| HubRefusal::Garbled)?, length)),
        _ => Err(HubRefusal::Unreachable),
    }
}

pub fn refuse(connection: &Connection, why: HubRefusal) {
    connection.close(REFUSED, &framed(&why)[4..]);
}

/// What the hub gave to [`refuse`], if it did.
pub fn refusal(connection: &Connection) -> Option<HubRefusal> {
    match connection.close_reason()? {
        ConnectionError::ApplicationClosed(close) if close.error_code == REFUSED => {
            postcard::from_bytes(&close.reason).ok()
        }
        _ => None,
    }
}

pub fn said_goodbye(connection: &Connection) -> bool {
    matches!(connection.close_reason(), Some(ConnectionError::ApplicationClosed(close)) if close.error_code == GOODBYE)
}

/// As QUIC measures it on the path in use.
pub fn ping(connection: &Connection) -> Option<HubPing> {
    let paths = connection.paths();
    let path = paths.iter().max_by_key(|path| path.is_selected())?;
    Some(HubPing { is_relayed: path.is_relay(), ms: path.rtt().as_millis().try_into().unwrap_or(u16::MAX) })
}
