//! Team voice through a room, with no hub.

use hitlab_online::lobby::LobbyRequest;
use hitlab_online::voice::{Mouth, VoiceChat};
use hitlab_sim::assets::link::{Leg, Link};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::ms;

use super::call::{BLOCK, rough};
use super::company::words;
use super::quality::assert_good_on_the_rough_link;
use super::speech::syllables;
use crate::wires::{Wires, bystander, quick_match, slowed};

struct Table {
    wires: Wires,
    chats: Vec<VoiceChat>,
}

impl Table {
    fn of(setup: &Setup, people: usize) -> Self {
        let mut wires = Wires::private(setup);
        let chats: Vec<VoiceChat> = (0..people).map(|_| VoiceChat::default()).collect();
        for chat in &chats {
            let who = wires.join(bystander("Ann"));
            wires.guest(who).carry_voice(chat);
        }
        wires.run_for(ms(300));
        Self { wires, chats }
    }

    /// What each person hears while the first says it.
    fn say(&mut self, sound: &[f32]) -> Vec<Vec<f32>> {
        let (mut mouth, mut heard) =
            (Mouth::new(self.chats[0].clone()), vec![vec![0.0; sound.len()]; self.chats.len()]);
        for (index, block) in sound.chunks(BLOCK).enumerate() {
            self.chats.iter().zip(&mut heard).for_each(|(chat, all)| chat.add_to(&mut all[index * BLOCK..][..BLOCK]));
            self.wires.run_for(ms(10));
            self.chats[0].hold(true);
            mouth.record(block);
        }
        heard
    }

    fn who_hears(&mut self) -> Vec<usize> {
        let heard = self.say(&words());
        self.wires.run_for(ms(100));
        self.chats.iter().for_each(VoiceChat::hush);
        (0..heard.len()).filter(|who| heard[*who].iter().any(|sample| sample.abs() > 0.05)).collect()
    }

    /// The datagrams that each person gets, beyond the fewest that anyone does, while the first sends 800 in a second.
    fn flood(&mut self) -> Vec<u64> {
        let people = self.chats.len();
        let received = |wires: &mut Wires| Vec::from_iter((0..people).map(|who| wires.guest(who).net().down.packets));
        let before = received(&mut self.wires);
        for _ in 0..200 {
            (0..4).for_each(|_| self.chats[0].send(&[1; 100]));
            self.wires.run_for(ms(5));
        }
        let grown: Vec<u64> =
            received(&mut self.wires).iter().zip(before).map(|(after, before)| after - before).collect();
        grown.iter().map(|own| own - grown.iter().min().unwrap()).collect()
    }
}

#[test]
fn a_team_hears_its_own_free_play_hears_all_and_a_free_for_all_only_a_party() {
    let mut teams = Table::of(&quick_match(), 4);
    assert_eq!(teams.who_hears(), [2]);
    let red = teams.wires.member(1).team;
    teams.wires.ask(0, LobbyRequest::Team(red));
    assert_eq!(teams.who_hears(), [1, 3]);

    assert_eq!(Table::of(&slowed(Setup::standard()), 3).who_hears(), [1, 2]);

    let mut alone = Table::of(&slowed(Setup::of_mode(Mode::FreeForAll)), 3);
    assert_eq!(alone.who_hears(), [0; 0]);
    let speaker = alone.wires.member(0).id;
    alone.wires.ask(2, LobbyRequest::Party(Some(speaker)));
    assert_eq!(alone.who_hears(), [2]);
}

#[test]
fn the_room_forwards_a_flood_at_its_limit_and_nothing_to_the_blocked_or_the_other_team() {
    let mut table = Table::of(&quick_match(), 6);
    table.chats[0].set_blocked([table.wires.member(4).key]);
    let extra = table.flood();
    assert!((90..=130).contains(&extra[2]) && [1, 3, 4, 5].iter().all(|who| extra[*who] < 10), "{extra:?}");
}

#[test]
fn speech_through_a_room_over_the_rough_link_comes_out_soon_and_nearly_whole() {
    let (mut table, said) = (Table::of(&slowed(Setup::standard()), 2), syllables(10, 8));
    let link = Link { up: rough(), down: Leg { latency_ms: 0.0, ..Leg::default() }, ..Link::default() };
    table.wires.guest(0).set_link(Some(&link), None);
    let heard = table.say(&said);
    assert_good_on_the_rough_link("room", &said, &heard[1], table.chats[1].tally(table.wires.member(0).key));
}
