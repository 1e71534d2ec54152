//! Requests at random, whole and damaged, from members who come and go.

use hitlab_online::hub::limits::MAX_PARTY;
use hitlab_online::hub::{
    AccountRequest, FriendRequest, GameOffer, GameRequest, HubCaption, HubGameId, HubReply, HubRequest, HubRole,
    PartyRequest, PostedStudyId, QuickMode, SaveRequest, StudyRequest,
};
use hitlab_online::lobby::PlayerName;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::time::ms;
use rand::RngExt;

use super::rig::{Rig, id, key};
use super::storage::{name, put};
use crate::damage::mangled;
use crate::fuzzer::fuzz;

const MEMBERS: u8 = 8;
/// Never asks for anything after its first save.
const BYSTANDER: u8 = MEMBERS + 1;

fn anyone(random: &mut Random) -> u8 {
    1 + random.below(MEMBERS.into()) as u8
}

fn any_request(rig: &mut Rig, random: &mut Random) -> HubRequest {
    let other = 1 + random.below(BYSTANDER.into()) as u8;
    let (game, mode) = (rig.game(other), QuickMode::ALL[random.below(3)]);
    let (game_id, study) = (game.as_ref().map_or(HubGameId(0), |game| game.id), PostedStudyId(random.below(4) as u32));
    match random.below(34) {
        0 => AccountRequest::Rename(PlayerName::new("Ada")).into(),
        1..=3 => FriendRequest::Add(id(other)).into(),
        4 => [FriendRequest::Remove, FriendRequest::Block, FriendRequest::Unblock][random.below(3)](id(other)).into(),
        5..=9 => PartyRequest::Invite(id(other)).into(),
        10..=14 => PartyRequest::Accept(id(other)).into(),
        15 => [PartyRequest::Kick, PartyRequest::Promote][random.below(2)](key(other)).into(),
        16 => PartyRequest::Leave.into(),
        17..=20 => GameRequest::Search(mode).into(),
        21..=23 => game.map_or(GameRequest::List, |game| game.admitted()).into(),
        24 => GameRequest::Failed(game_id).into(),
        25 => GameRequest::Leave.into(),
        26 => GameRequest::Offer(GameOffer { places: 4, serves: Some(mode), ..GameOffer::default() }).into(),
        27 => GameRequest::Join(game_id).into(),
        28 => put("aim.ron", "theirs", Some("mine")).into(),
        29 => SaveRequest::Delete(name("aim.ron")).into(),
        30 => StudyRequest::Post { title: HubCaption::new("A or B"), bytes: vec![1] }.into(),
        31 => StudyRequest::Fetch(study).into(),
        32 => StudyRequest::Submit(study, vec![other]).into(),
        _ => AccountRequest::Unlink(key(other)).into(),
    }
}

#[test]
fn fuzz_hub_requests_leave_every_view_consistent_and_a_bystander_untouched() {
    let (mut done, mut damaged, mut in_parties, mut in_games) = (0, 0, 0, 0);
    fuzz(8, |random| {
        let (mut rig, mut random) = (Rig::of(BYSTANDER), Seed(random.random()).stream());
        rig.tell(BYSTANDER, put("aim.ron", "mine", None));
        (1..MEMBERS).for_each(|one| (one + 1..=MEMBERS).for_each(|other| rig.befriend(one, other)));
        for _ in 0..1000 {
            let (member, request) = (anyone(&mut random), any_request(&mut rig, &mut random));
            match random.below(30) {
                0 => rig.hub.disconnect(rig.now, key(member), random.below(2) == 0),
                1 | 2 => rig.come_back(member),
                3 => rig.arrive(member, [HubRole::Player, HubRole::Player, HubRole::Server][random.below(3)]),
                4..=7 => rig.wait(ms([250, 250, 6000][random.below(3)])),
                8..=13 => {
                    let bytes = mangled(&mut random, &postcard::to_stdvec(&request).unwrap());
                    let read = postcard::from_bytes::<HubRequest>(&bytes).ok().filter(|read| *read != request);
                    damaged += usize::from(read.map(|read| rig.ask(member, read)).is_some());
                }
                _ => done += usize::from(rig.ask(member, request).is_ok()),
            }
            let (party, game) = (rig.party(member), rig.game(member));
            assert!(party.len() <= MAX_PARTY && party.contains(&member));
            assert!(party.iter().all(|mate| rig.party(*mate) == party));
            for seat in game.iter().flat_map(|game| &game.seats) {
                assert_eq!(rig.game(seat.key.0[0]), game);
            }
            (in_parties, in_games) =
                (in_parties + usize::from(party.len() > 1), in_games + usize::from(game.is_some()));
        }
        let view = rig.view(BYSTANDER);
        assert!(view.friends.is_empty() && view.party.is_none() && view.game.is_none() && view.machines.len() == 1);
        let kept = rig.tell(BYSTANDER, SaveRequest::Get(name("aim.ron")));
        assert!(matches!(kept, HubReply::Save(_, bytes) if bytes == b"mine"));
        true
    });
    assert!(
        done > 1000 && damaged > 100 && in_parties > 200 && in_games > 500,
        "{done} {damaged} {in_parties} {in_games}"
    );
}
