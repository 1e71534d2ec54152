//! One speaker and one listener, with the simulated link between them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use hitlab_online::transport::PlayerKey;
use hitlab_online::voice::{Mouth, VoiceChat, VoiceRoute};
use hitlab_sim::assets::link::Leg;
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::link::Pipe;
use hitlab_sim::time::{Instant, ms};

use super::speech::RATE;

pub const ADA: PlayerKey = PlayerKey([1; 32]);
pub const BEN: PlayerKey = PlayerKey([2; 32]);
pub const CAL: PlayerKey = PlayerKey([3; 32]);
/// Both devices move 10 ms at a time.
pub const BLOCK: usize = RATE / 100;

type Delivery = Box<dyn FnMut(&[u8])>;
pub type Sent = Receiver<(Vec<PlayerKey>, Vec<u8>)>;

/// Gives a route these mates, and returns what is sent on it.
pub fn tap(chat: &VoiceChat, route: VoiceRoute, mates: &[PlayerKey]) -> Sent {
    let (sender, sent) = channel();
    chat.connect(
        route,
        Some(Arc::new(move |to: &[PlayerKey], packet: &[u8]| drop(sender.send((to.to_vec(), packet.to_vec()))))),
    );
    chat.set_mates(route, mates.iter().copied());
    sent
}

/// The link of the figures in the manual.
pub fn rough() -> Leg {
    Leg { latency_ms: 100.0, jitter_ms: 30.0, loss_percent: 5.0, ..Leg::default() }
}

/// Ada speaks to Ben.
pub struct Call {
    pub ada: VoiceChat,
    pub ben: VoiceChat,
    pub link: Pipe,
    pub holds_key: bool,
    /// What becomes of a packet at the link's end.
    pub deliver: Delivery,
    pub heard: Vec<f32>,
    mouth: Mouth,
    sent: Sent,
    now: Instant,
}

impl Call {
    pub fn over(leg: Leg, seed: u64) -> Self {
        let (ada, ben) = (VoiceChat::default(), VoiceChat::default());
        ben.set_mates(VoiceRoute::Party, [ADA]);
        let listener = ben.clone();
        Self {
            link: Pipe::new(leg, None, Seed(seed)),
            holds_key: true,
            deliver: Box::new(move |packet| listener.receive(VoiceRoute::Party, ADA, packet)),
            heard: Vec::new(),
            mouth: Mouth::new(ada.clone()),
            sent: tap(&ada, VoiceRoute::Party, &[BEN]),
            now: Instant::ZERO,
            ada,
            ben,
        }
    }

    /// A block is played as its time begins, and handed over by the microphone as its time ends.
    pub fn say(&mut self, sound: &[f32]) {
        for block in sound.chunks(BLOCK) {
            let mut played = [0.0; BLOCK];
            self.ben.add_to(&mut played);
            self.heard.extend(played);
            self.now += ms(10);
            self.ada.hold(self.holds_key);
            self.mouth.record(block);
            for (_, packet) in self.sent.try_iter() {
                if let Some(delay) = self.link.admit(self.now, packet.len()) {
                    self.link.carry(self.now + delay, packet);
                }
            }
            while let Some(packet) = self.link.take(self.now) {
                (self.deliver)(&packet);
            }
        }
    }

    /// With the key let go.
    pub fn rest(&mut self, seconds: f32) {
        let held = std::mem::replace(&mut self.holds_key, false);
        self.say(&vec![0.0; (seconds * 100.0) as usize * BLOCK]);
        self.holds_key = held;
    }
}
