//! Parties, and the custom games that they go to.

use hitlab_online::hub::limits::{INVITATION_LASTS, RETURN_WITHIN};
use hitlab_online::hub::{
    FriendRequest, GameOffer, GameRequest, HubCaption, HubRefusal, HubReply, HubStore, ListedGame, PartyRequest,
    QuickMode,
};
use hitlab_sim::time::ms;

use super::rig::{Rig, id, key};

fn listed(rig: &mut Rig, member: u8) -> Vec<ListedGame> {
    let HubReply::Games(games) = rig.tell(member, GameRequest::List) else { panic!() };
    games
}

#[test]
fn only_an_open_invitation_from_a_friend_leads_into_a_party() {
    let mut rig = Rig::of(7);
    assert_eq!(rig.ask(1, PartyRequest::Invite(id(2))), Err(HubRefusal::NotInvitable));
    rig.befriend(1, 2);
    assert_eq!(rig.ask(2, PartyRequest::Accept(id(1))), Err(HubRefusal::InvitationClosed));
    rig.tell(1, PartyRequest::Invite(id(2)));
    assert_eq!((rig.view(2).invitations[0].id, rig.view(1).party.unwrap().invited[0].id), (id(1), id(2)));
    assert_eq!(rig.ask(3, PartyRequest::Accept(id(1))), Err(HubRefusal::InvitationClosed));
    rig.wait(INVITATION_LASTS);
    assert_eq!(rig.ask(2, PartyRequest::Accept(id(1))), Err(HubRefusal::InvitationClosed));

    rig.tell(1, PartyRequest::Invite(id(2)));
    rig.gather(&[1, 3, 4, 5, 6]);
    assert_eq!(rig.ask(2, PartyRequest::Accept(id(1))), Err(HubRefusal::PartyFull));
    rig.tell(2, PartyRequest::Decline(id(1)));
    assert!(rig.view(2).invitations.is_empty());
}

#[test]
fn the_leader_kicks_promotes_and_searches_and_the_next_leads_after_them() {
    let mut rig = Rig::of(5);
    rig.gather(&[1, 2, 3, 4]);
    assert_eq!(rig.ask(2, PartyRequest::Kick(key(3))), Err(HubRefusal::NotLeader));
    assert_eq!(rig.ask(2, GameRequest::Search(QuickMode::FreePlay)), Err(HubRefusal::NotLeader));
    assert_eq!(rig.ask(5, PartyRequest::Kick(key(3))), Err(HubRefusal::NotInParty));
    rig.tell(1, PartyRequest::Kick(key(2)));
    rig.tell(1, PartyRequest::Promote(key(4)));
    assert_eq!((rig.party(1), rig.party(2)), (vec![4, 1, 3], vec![2]));
    rig.tell(4, PartyRequest::Leave);
    assert_eq!(rig.party(3), [1, 3]);
}

#[test]
fn a_party_outlasts_its_match_a_short_disconnection_and_the_hub() {
    let folder = tempfile::tempdir().unwrap();
    let open = || HubStore::open(&folder.path().join("hub.sqlite")).unwrap();
    let mut rig = Rig::on(open(), 3);
    rig.gather(&[2, 1, 3]);
    rig.search([2], QuickMode::FreePlay);
    rig.wait(ms(250));
    rig.admit(1);
    rig.tell(1, GameRequest::Leave);
    rig.cut_off(2);
    rig.wait(RETURN_WITHIN - ms(1000));
    let view = rig.view(3);
    assert!(view.game.is_none() && view.search.is_none() && view.party.unwrap().members[0].is_away);
    rig.come_back(2);
    rig.wait(RETURN_WITHIN);
    assert_eq!(rig.party(1), [2, 1, 3]);

    drop(rig);
    let mut rig = Rig::on(open(), 2);
    assert_eq!(rig.party(1), [2, 1, 3]);
    rig.wait(RETURN_WITHIN);
    assert_eq!(rig.party(1), [2, 1]);
}

#[test]
fn a_custom_game_is_listed_with_its_rules_and_takes_whole_parties() {
    let mut rig = Rig::of(7);
    rig.gather(&[1, 2]);
    rig.gather(&[3, 4]);
    rig.gather(&[5, 6]);
    let rules = HubCaption::new("128 Hz");
    let offer = GameOffer { title: HubCaption::new("New SMG"), rules, players: 1, places: 5, ..GameOffer::default() };
    rig.tell(1, GameRequest::Offer(offer.clone()));
    let game = listed(&mut rig, 3).remove(0);
    assert_eq!((game.host.id, &game.offer, rig.host_of(2)), (id(1), &offer, Some(1)));

    rig.tell(3, GameRequest::Join(game.id));
    assert_eq!(rig.ask(5, GameRequest::Join(game.id)), Err(HubRefusal::GameFull));
    assert_eq!(rig.ask(3, GameRequest::Admitted(game.id, vec![key(3)])), Err(HubRefusal::NoSuchGame));
    rig.admit(1);
    assert!(rig.game(4).unwrap().seats.iter().all(|seat| seat.is_admitted));

    rig.tell(1, FriendRequest::Block(id(7)));
    assert_eq!((listed(&mut rig, 7), rig.ask(7, GameRequest::Join(game.id))), (vec![], Err(HubRefusal::NoSuchGame)));
    rig.tell(1, GameRequest::Leave);
    assert!(listed(&mut rig, 3).is_empty() && rig.game(4).is_none() && rig.view(4).search.is_none());
}
