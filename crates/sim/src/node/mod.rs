//! A machine as `receive(now, bytes)`, `advance(now)`, `poll_send()` and `next_wake()`. Whatever runs a game drives
//! only these. The server has that shape already; a client gets it here, with a frame rate and someone at the controls.

use crate::assets::setup::Setup;
use crate::bots::{self, Pilot};
use crate::client::{Client, ClientPreferences};
use crate::game::angles::Angles;
use crate::game::input::Input;
use crate::game::random::Seed;
pub use crate::server::{Entrant, Server as Host};
use crate::time::{Instant, Span};

pub struct Seated {
    /// What the player did in the last frame.
    pub last_input: Input,
    pub client: Client,
    pilot: Box<dyn Pilot>,
    person: Option<HumanControls>,
    frame: Span,
    next_frame: Instant,
}

/// The controls of someone who has taken over from the bot. They come at another rate than this client's frames.
#[derive(Default)]
struct HumanControls {
    latest: Input,
    unread: Option<Input>,
}

impl Seated {
    pub fn new(preferences: ClientPreferences, pilot: Box<dyn Pilot>, first_frame: Instant) -> Self {
        Self {
            frame: preferences.frame,
            client: Client::new(preferences),
            pilot,
            person: None,
            last_input: Input::default(),
            next_frame: first_frame,
        }
    }

    pub fn set_preferences(&mut self, preferences: ClientPreferences) {
        self.frame = preferences.frame;
        self.client.set_preferences(preferences);
    }

    pub fn set_pilot(&mut self, pilot: Box<dyn Pilot>) {
        self.pilot = pilot;
    }

    /// `None` hands the controls back to the bot.
    pub fn control(&mut self, input: Option<Input>) {
        let unread = self.person.take().and_then(|person| person.unread);
        self.person = input.map(|latest| HumanControls {
            latest,
            unread: Some(unread.map_or(latest, |unread| unread.merged(latest))),
        });
    }

    pub fn receive(&mut self, now: Instant, bytes: &[u8]) {
        self.client.receive(now, bytes);
    }

    /// Runs a frame if one is due, and returns whether it did. Frames that were missed are not made up.
    pub fn advance(&mut self, now: Instant) -> bool {
        if now < self.next_frame {
            return false;
        }
        self.next_frame += self.frame;
        if self.next_frame <= now {
            self.next_frame = now + self.frame;
        }
        self.client.frame(now, |view| {
            self.last_input = match &mut self.person {
                Some(person) => {
                    person.unread.take().unwrap_or(Input { look: Angles::ZERO, request: None, ..person.latest })
                }
                None => self.pilot.input(view),
            };
            self.last_input
        });
        true
    }

    pub fn poll_send(&mut self) -> Option<Vec<u8>> {
        self.client.poll_send()
    }

    pub fn next_wake(&self) -> Instant {
        self.next_frame
    }
}

/// Those of the scenario's player number `index`.
pub fn preferences(setup: &Setup, index: usize) -> ClientPreferences {
    let seat = setup.scenario.seat(index);
    ClientPreferences {
        fov_deg: seat.fov_deg,
        frame: Span::from_hz(seat.fps),
        profile: setup.profile_of(index).clone(),
        cheat: seat.cheat,
    }
}

/// The bot that the scenario names for player number `index`.
pub fn pilot(setup: &Setup, seed: Seed, index: usize) -> Box<dyn Pilot> {
    bots::for_seat(setup, index, seed.named("bot").nth(index as u64))
}
