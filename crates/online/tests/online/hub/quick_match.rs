//! Who is matched with whom, who hosts, and what happens when a host fails.

use std::collections::BTreeMap;

use hitlab_online::hub::limits::{
    BOTS_AFTER, BOTS_AFTER_A_CROWD, HOST_STARTS_WITHIN, JOIN_RUNNING_AFTER, MAX_PARTY, RETURN_WITHIN,
};
use hitlab_online::hub::{FriendRequest, GameOffer, GameRequest, HubGame, HubPing, HubRefusal, HubRole, QuickMode};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::Team;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

use super::rig::{Rig, id, key};

const MOMENT: Span = ms(250);

fn seated(game: &HubGame) -> Vec<u8> {
    let mut members: Vec<u8> = game.seats.iter().map(|seat| seat.key.0[0]).collect();
    members.sort_unstable();
    members
}

/// Three in free play, of whom 2 is the best connected and 3 the next.
fn trio() -> Rig {
    let mut rig = Rig::of(4);
    [(1, 90), (2, 10), (3, 30)].into_iter().for_each(|(member, ping)| rig.ping(member, ping));
    rig.search(1..=3, QuickMode::FreePlay);
    rig.wait(MOMENT);
    assert_eq!(rig.host_of(1), Some(2));
    rig
}

#[test]
fn each_mode_has_the_places_of_its_scenario() {
    let modes = [Mode::TeamDeathmatch, Mode::FreeForAll, Mode::SearchAndDestroy, Mode::CaptureTheFlag];
    for (own, mode) in QuickMode::ALL[1..].iter().zip(modes) {
        let scenario = Setup::of_mode(mode).scenario;
        let expected = (scenario.name.as_str(), usize::from(scenario.match_rules.unwrap().players), mode.has_teams());
        assert_eq!((own.label(), own.sides().iter().sum(), own.sides().len() == 2), expected);
    }
}

#[test]
fn free_play_starts_once_two_wait_and_never_for_one() {
    let mut rig = Rig::of(3);
    rig.search([1], QuickMode::FreePlay);
    rig.search([3], QuickMode::TeamDeathmatch);
    rig.tell(3, GameRequest::CancelSearch);
    rig.wait(BOTS_AFTER * 3);
    assert_eq!((rig.view(1).search.map(|search| search.waited_s), rig.game(3)), (Some(30), None));
    rig.ping(2, 900);
    rig.search([2], QuickMode::FreePlay);
    rig.wait(MOMENT);
    assert_eq!((seated(&rig.game(2).unwrap()), rig.view(2).search), (vec![1, 2], None));
}

#[test]
fn near_pings_play_together_and_a_direct_connection_hosts() {
    let mut rig = Rig::of(16);
    (1..=16).for_each(|member| rig.ping(member, u16::from(member) + if member % 2 == 0 { 20 } else { 200 }));
    rig.hub.measure(key(2), HubPing { is_relayed: true, ms: 20 });
    rig.search(1..=16, QuickMode::FreeForAll);
    rig.wait(MOMENT);
    assert_eq!(seated(&rig.game(1).unwrap()), [1, 3, 5, 7, 9, 11, 13, 15]);
    assert_eq!((rig.host_of(15), rig.host_of(2)), (Some(1), Some(4)));
}

#[test]
fn bots_fill_a_match_after_the_wait_and_make_way_for_latecomers() {
    let mut rig = Rig::of(5);
    rig.gather(&[3, 4]);
    rig.search(1..=2, QuickMode::TeamDeathmatch);
    rig.wait(BOTS_AFTER - MOMENT);
    assert_eq!(rig.view(1).search.map(|search| search.waiting), Some(2));
    rig.wait(MOMENT);
    let game = rig.game(1).unwrap();
    assert_ne!(game.seats[0].team, game.seats[1].team);
    rig.admit(1);

    rig.tell(5, FriendRequest::Block(id(2)));
    rig.search([3, 5], QuickMode::TeamDeathmatch);
    rig.wait(JOIN_RUNNING_AFTER + MOMENT);
    assert_eq!((seated(&rig.game(1).unwrap()), rig.game(5)), (vec![1, 2, 3, 4], None));
}

#[test]
fn those_whom_a_crowd_leaves_over_get_bots_sooner() {
    let mut rig = Rig::of(9);
    rig.search(1..=9, QuickMode::FreeForAll);
    rig.wait(BOTS_AFTER_A_CROWD - MOMENT);
    assert_eq!((rig.game(1).unwrap().seats.len(), rig.game(9)), (8, None));
    rig.wait(MOMENT);
    assert_eq!(rig.host_of(9), Some(9));
}

#[test]
fn a_registered_server_hosts_its_mode_until_it_lets_nobody_in() {
    let mut rig = Rig::of(2);
    rig.arrive(3, HubRole::Server);
    rig.tell(
        3,
        GameRequest::Offer(GameOffer { places: 32, serves: Some(QuickMode::FreePlay), ..GameOffer::default() }),
    );
    rig.search([1], QuickMode::FreeForAll);
    rig.wait(BOTS_AFTER);
    assert_eq!(rig.host_of(1), Some(1));
    rig.search(1..=2, QuickMode::FreePlay);
    rig.wait(MOMENT);
    assert_eq!((rig.host_of(1), seated(&rig.game(3).unwrap())), (Some(3), vec![1, 2]));
    rig.wait(HOST_STARTS_WITHIN);
    assert_eq!(rig.host_of(2), Some(1));
}

#[test]
fn a_host_who_fails_to_start_is_replaced_until_nobody_is_left() {
    let mut rig = trio();
    let first = rig.game(2).unwrap().id;
    rig.tell(2, GameRequest::Failed(first));
    rig.wait(MOMENT);
    assert_eq!(rig.host_of(2), Some(3));
    rig.tell(1, GameRequest::Failed(first));
    rig.wait(HOST_STARTS_WITHIN);
    assert_eq!((rig.host_of(2), seated(&rig.game(1).unwrap())), (Some(1), vec![1, 2, 3]));
    rig.wait(HOST_STARTS_WITHIN);
    assert_eq!((rig.game(1), rig.view(1).search), (None, None));
    let mut notices = rig.hub.take_notices();
    notices.sort_by_key(|(told, _)| *told);
    assert_eq!(notices, [1, 2, 3].map(|member| (key(member), HubRefusal::NoHost)));
}

#[test]
fn when_a_host_leaves_or_crashes_the_others_play_on_with_another() {
    for crashes in [false, true] {
        let mut rig = trio();
        rig.admit(2);
        let game = rig.game(2).unwrap().id;
        if crashes {
            [1, 3].into_iter().for_each(|guest| drop(rig.tell(guest, GameRequest::Failed(game))));
        } else {
            rig.hub.disconnect(rig.now, key(2), true);
        }
        rig.wait(MOMENT);
        assert_eq!((rig.host_of(1), seated(&rig.game(1).unwrap())), (Some(3), vec![1, 3]));
    }
}

#[test]
fn a_host_who_loses_only_the_hub_has_nobody_pulled_from_the_game() {
    let mut rig = trio();
    rig.admit(2);
    rig.cut_off(2);
    rig.search([4], QuickMode::FreePlay);
    rig.wait(RETURN_WITHIN - MOMENT);
    assert_eq!((rig.host_of(1), rig.host_of(4)), (Some(2), None));
    rig.wait(RETURN_WITHIN);
    assert_eq!((rig.game(1), rig.view(1).search), (None, None));
}

#[test]
fn a_search_waits_for_a_member_who_is_cut_off() {
    let mut rig = Rig::of(3);
    rig.gather(&[1, 2]);
    rig.cut_off(2);
    rig.search([1, 3], QuickMode::FreePlay);
    rig.wait(BOTS_AFTER);
    assert_eq!(rig.game(1), None);
    rig.come_back(2);
    rig.wait(MOMENT);
    assert_eq!(seated(&rig.game(1).unwrap()), [1, 2, 3]);
}

#[test]
fn whoever_comes_no_party_is_split_no_team_overfull_and_nobody_left_waiting() {
    const MEMBERS: u8 = 48;
    let mut full_matches = 0;
    for seed in 0..12 {
        let (mut rig, mut random) = (Rig::of(MEMBERS), Seed(seed).stream());
        let (mut parties, mut rest) = (Vec::new(), Vec::from_iter(1..=MEMBERS));
        while !rest.is_empty() {
            let size = (1 + random.below(MAX_PARTY).min(random.below(MAX_PARTY + 2))).min(rest.len());
            parties.push((rest.split_off(rest.len() - size), QuickMode::ALL[1 + random.below(2 + seed as usize % 3)]));
        }
        let enemies = [parties[0].0[0], parties[1].0[0]];
        rig.tell(enemies[0], FriendRequest::Block(id(enemies[1])));
        for (members, mode) in &parties {
            rig.gather(members);
            members.iter().for_each(|member| rig.ping(*member, 5 + random.below(120) as u16));
            rig.search([members[0]], *mode);
            rig.wait(MOMENT * random.below(3) as i64);
        }
        for _ in 0..3 {
            (1..=MEMBERS).for_each(|member| {
                if rig.host_of(member) == Some(member) {
                    rig.admit(member)
                }
            });
            rig.wait(BOTS_AFTER / 2);
        }

        let mut games = BTreeMap::new();
        for (members, mode) in &parties {
            let game = rig.game(members[0]).unwrap_or_else(|| panic!("seed {seed}: {members:?} still wait"));
            let team_of = |member| game.seats.iter().find(|seat| seat.key == key(member)).map(|seat| seat.team);
            assert!(members.iter().all(|member| team_of(*member) == team_of(members[0])), "seed {seed}: {members:?}");
            assert_eq!((game.mode, team_of(members[0]).unwrap().is_some()), (Some(*mode), mode.sides().len() == 2));
            games.insert(game.id, game);
        }
        for game in games.values() {
            let sides = game.mode.unwrap().sides();
            for (places, team) in sides.iter().zip(Team::ALL) {
                assert!(game.seats.iter().filter(|seat| seat.team.is_none_or(|own| own == team)).count() <= *places);
            }
            assert!(seated(game).contains(&game.host.0[0]) && !enemies.iter().all(|one| seated(game).contains(one)));
            full_matches += usize::from(game.seats.len() == sides.iter().sum::<usize>());
        }
        assert_eq!(games.values().map(|game| game.seats.len()).sum::<usize>(), usize::from(MEMBERS));
    }
    assert!(full_matches >= 12, "{full_matches}");
}
