//! The hub's end of one connection: the greeting, then requests at a limited pace, and views as they change.

use core::convert::Infallible;
use core::net::SocketAddr;
use core::time::Duration;
use std::time::Instant as WallInstant;

use hitlab_sim::time::{Instant, Span};
use iroh::TransportAddr;
use iroh::endpoint::{Connection, RecvStream, SendStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::desk::{DeskSession, DeskSessionId, HubDeskBell};
use super::frames::{
    HubFrame, HubGreeting, LONGEST_FRAME, LONGEST_GREETING, framed, ping, read_frame, refuse, said_goodbye, write_frame,
};
use crate::hub::limits::{BYTES_PER_SECOND, REQUESTS_PER_SECOND};
use crate::hub::requests::HubRefusal;
use crate::hub::service::HubRole;
use crate::hub::view::HubView;
use crate::transport::Throttle;

const GREETING_WITHIN: Duration = Duration::from_secs(5);
const MEASURE_EVERY: Duration = Duration::from_secs(2);
const FRAMES_WAITING: usize = 2;

pub async fn attend(desk: HubDeskBell, connection: Connection) {
    let id = (connection.remote_id().into(), connection.stable_id());
    let Err(why) = converse(&desk, &connection, id).await;
    let is_goodbye = said_goodbye(&connection);
    refuse(&connection, why);
    drop(desk.ring(move |desk| desk.leave(id, is_goodbye)));
}

async fn converse(desk: &HubDeskBell, connection: &Connection, id: DeskSessionId) -> Result<Infallible, HubRefusal> {
    let greeted = async {
        let (sending, mut receiving) = connection.accept_bi().await.map_err(|_| HubRefusal::Unreachable)?;
        let (greeting, _) = read_frame::<HubGreeting>(&mut receiving, LONGEST_GREETING).await?;
        Ok((sending, receiving, greeting))
    };
    let (sending, receiving, greeting) =
        timeout(GREETING_WITHIN, greeted).await.unwrap_or(Err(HubRefusal::Unreachable))?;
    let ((views, seen), (frames, queued)) = (watch::channel(HubView::default()), mpsc::channel(FRAMES_WAITING));
    let role = greeting.role;
    let session = DeskSession { role, connection: connection.clone(), views, frames: frames.clone() };
    desk.ring(move |desk| desk.enter(id, greeting, session)).await.unwrap_or(Err(HubRefusal::Unreachable))?;
    tokio::select! {
        // So that a ping is known before the first request.
        biased;
        ended = measure(desk, connection, id, &frames), if role != HubRole::Errand => ended,
        ended = answer(desk, id, receiving, &frames) => ended,
        ended = tell(sending, seen, queued) => ended,
    }
}

/// A client that asks too fast is answered more slowly.
async fn answer(
    desk: &HubDeskBell,
    id: DeskSessionId,
    mut stream: RecvStream,
    frames: &mpsc::Sender<Vec<u8>>,
) -> Result<Infallible, HubRefusal> {
    let (mut requests, mut bytes) = (Throttle::default(), Throttle::default());
    let started = WallInstant::now();
    loop {
        let (request, length) = read_frame(&mut stream, LONGEST_FRAME).await?;
        let reply = desk.ring(move |desk| desk.answer(id, request)).await.map_err(|_| HubRefusal::Unreachable)?;
        let frame = framed(&HubFrame::Reply(reply));
        let now = Instant::ZERO + Span::from_secs(started.elapsed().as_secs_f64());
        let of_bytes = Span::from_secs((length + frame.len()) as f64 / f64::from(BYTES_PER_SECOND));
        let wait = requests.wait(now, Span::from_hz(REQUESTS_PER_SECOND)).max(bytes.wait(now, of_bytes));
        frames.send(frame).await.map_err(|_| HubRefusal::Unreachable)?;
        if wait > Span::ZERO {
            sleep(Duration::from_secs_f64(wait.secs())).await;
        }
    }
}

async fn tell(
    mut stream: SendStream,
    mut views: watch::Receiver<HubView>,
    mut frames: mpsc::Receiver<Vec<u8>>,
) -> Result<Infallible, HubRefusal> {
    loop {
        let queued = tokio::select! {
            changed = views.changed() => {
                changed.map_err(|_| HubRefusal::Unreachable)?;
                views.mark_changed();
                None
            }
            frame = frames.recv() => frame,
        };
        if views.has_changed().map_err(|_| HubRefusal::Unreachable)? {
            let view = framed(&HubFrame::View(Box::new(views.borrow_and_update().clone())));
            write_frame(&mut stream, &view).await?;
        }
        if let Some(frame) = queued {
            write_frame(&mut stream, &frame).await?;
        }
    }
}

async fn measure(
    desk: &HubDeskBell,
    connection: &Connection,
    (key, _): DeskSessionId,
    frames: &mpsc::Sender<Vec<u8>>,
) -> Result<Infallible, HubRefusal> {
    let mut told = None;
    loop {
        if let Some(ping) = ping(connection) {
            drop(desk.ring(move |desk| desk.service.measure(key, ping)));
        }
        if let Some(address) = outside_address(connection).filter(|address| told != Some(*address)) {
            told = Some(address);
            frames.send(framed(&HubFrame::SeenAt(address))).await.map_err(|_| HubRefusal::Unreachable)?;
        }
        sleep(MEASURE_EVERY).await;
    }
}

fn outside_address(connection: &Connection) -> Option<SocketAddr> {
    let paths = connection.paths();
    match paths.iter().filter(|path| path.is_ip()).max_by_key(|path| path.is_selected())?.remote_addr() {
        TransportAddr::Ip(address) => Some(SocketAddr::new(address.ip().to_canonical(), address.port())),
        _ => None,
    }
}
