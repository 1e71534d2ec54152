//! An endpoint on threads of its own, so that it plays on while a window is hidden or slow.
//!
//! One thread waits on the socket and stamps each arrival; the other sleeps until the endpoint's next wake or the next
//! datagram. A socket's own timeout would do for both, but is only as fine as the kernel's tick, often 4 ms.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hitlab_online::Endpoint;
use hitlab_online::transport::LONGEST_DATAGRAM;
use hitlab_sim::time::{Instant, Span, ms};

/// Each thread looks this often whether it should stop.
const LONGEST_SLEEP: Span = ms(40);
/// Beyond this many unread datagrams the system's own buffer fills, and then drops.
const MOST_WAITING: usize = 512;

type Arrival = (Instant, SocketAddr, Vec<u8>);

/// Dropping it says goodbye and closes the socket.
pub struct RunningEndpoint<E> {
    shared: Arc<SharedEndpoint<E>>,
    address: SocketAddr,
    threads: Vec<JoinHandle<()>>,
}

struct SharedEndpoint<E> {
    endpoint: Mutex<E>,
    socket: UdpSocket,
    started: std::time::Instant,
    stopping: AtomicBool,
}

impl<E: Endpoint + Send + 'static> RunningEndpoint<E> {
    /// The endpoint's clock starts at zero now.
    pub fn start(socket: UdpSocket, endpoint: E) -> io::Result<Self> {
        socket.set_read_timeout(Some(duration(LONGEST_SLEEP)))?;
        let address = socket.local_addr()?;
        let (endpoint, started) = (Mutex::new(endpoint), std::time::Instant::now());
        let shared = Arc::new(SharedEndpoint { endpoint, socket, started, stopping: AtomicBool::new(false) });
        let (reader, driver) = (Arc::clone(&shared), Arc::clone(&shared));
        let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
        let mut running = Self { shared, address, threads: Vec::new() };
        running.threads.push(thread::Builder::new().name("socket".into()).spawn(move || reader.read(&sender))?);
        running.threads.push(thread::Builder::new().name("endpoint".into()).spawn(move || driver.drive(&receiver))?);
        Ok(running)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The endpoint stands still meanwhile, so `visit` must be brief.
    pub fn with<R>(&self, visit: impl FnOnce(&mut E) -> R) -> R {
        visit(&mut self.shared.lock())
    }

    /// Whether a bug has ended one of its threads.
    pub fn has_crashed(&self) -> bool {
        self.threads.iter().any(JoinHandle::is_finished)
    }
}

impl<E> Drop for RunningEndpoint<E> {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Ordering::Relaxed);
        // A thread that panicked has already said so.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl<E: Endpoint> SharedEndpoint<E> {
    fn read(&self, arrivals: &SyncSender<Arrival>) {
        let mut buffer = [0; LONGEST_DATAGRAM + 1];
        while !self.stopping.load(Ordering::Relaxed) {
            // An error is the timeout, or on Windows an oversized datagram or a peer that has gone.
            if let Ok((length @ ..=LONGEST_DATAGRAM, from)) = self.socket.recv_from(&mut buffer)
                && arrivals.send((self.now(), from, buffer[..length].to_vec())).is_err()
            {
                return;
            }
        }
    }

    fn drive(&self, arrivals: &Receiver<Arrival>) {
        let (mut latest, mut wake) = (Instant::ZERO, Instant::ZERO);
        while !self.stopping.load(Ordering::Relaxed) {
            let first = arrivals.recv_timeout(duration((wake - self.now()).min(LONGEST_SLEEP))).ok();
            let mut endpoint = self.lock();
            for (at, from, mut datagram) in first.into_iter().chain(arrivals.try_iter().take(MOST_WAITING)) {
                latest = latest.max(at);
                endpoint.receive(latest, from, &mut datagram);
            }
            latest = self.now();
            endpoint.advance(latest);
            wake = endpoint.next_wake();
            self.flush(&mut endpoint);
        }
        let mut endpoint = self.lock();
        endpoint.close();
        self.flush(&mut endpoint);
    }

    fn flush(&self, endpoint: &mut E) {
        while let Some((to, datagram)) = endpoint.poll_send() {
            // One that cannot be sent is lost like any other, and lasting silence is noticed as a timeout.
            if let Err(error) = self.socket.send_to(&datagram, to) {
                static FIRST: Once = Once::new();
                FIRST.call_once(|| tracing::warn!("a datagram could not be sent: {error}; later ones are not logged"));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, E> {
        self.endpoint.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> Instant {
        Instant::from_nanos(i64::try_from(self.started.elapsed().as_nanos()).unwrap_or(i64::MAX))
    }
}

fn duration(span: Span) -> Duration {
    Duration::from_nanos(span.nanos().max(0).unsigned_abs())
}
