//! What the players are shown and offered in one turn of a fight.

use itertools::Itertools;

use super::Referee;
use super::fights::FightChoice;
use super::rolls::odds_for;
use super::scene::{Choice, Offer, OfferGroup};
use crate::content::Phrase;
use crate::content::headcount::appearances;
use crate::fight::{Battle, Fight, Goal, Status, Tactic, TurnTarget, Wounds};
use crate::model::effect::Condition;
use crate::output::key::fight::{FightTeller, status_name};
use crate::output::key::{self, Line};
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// The menu of a turn has no more than this many other targets for one action.
const MOST_OTHER_TARGETS: usize = 3;
/// It has no more than this many moves.
const MOST_MOVES: usize = 3;

impl Referee<'_> {
    /// Returns the choices of the character whose turn it is, and those that any player has. The foes,
    /// and whose turn it is, are added to `prompt`.
    pub(super) fn offer_turn(&self, fight: &Fight, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let (Some(battle), Some(index)) = (self.battle(fight), fight.acting_index()) else {
            return Vec::new();
        };
        let name = &battle.fighter(index).name;
        let names = self.names_in(&battle);
        let teller = self.teller(&names);
        prompt.extend(foe_lines(&battle));
        let mut offers = own_offers(&battle, &teller, index);
        if offers.iter().any(|offer| offer.is_taught)
            && let Some(weakness) = self.story().weakness()
        {
            prompt.push(Line::of("You remember: ").italic(&weakness.text));
        }
        prompt.push(turn_line(&battle, &teller, index));
        let is_first_round_ever = self.delve.fight_rounds.is_empty() && fight.round <= 1;
        if is_first_round_ever && let Some(character) = battle.character(index) {
            for action in self.content.actions_of(character) {
                prompt.push(Line::of(format!("{}: ", action.name)).italic(action.text));
            }
        }

        if battle.refuge().is_some() {
            let flee = Offer::new(Choice::Fight(FightChoice::Flee), "Flee, all of you").risky();
            if is_going_badly(&battle) {
                let warning = Line::default().bold("This is going badly.");
                prompt.push(warning.plain(format!(" {}", self.wording(Phrase::MayFlee, "", ""))));
                offers.insert(offers.len().min(1), flee);
            } else {
                offers.push(flee);
            }
        }
        for offer in &mut offers {
            offer.player = battle.fighter(index).player;
        }
        if fight.round > 1 && battle.is_as_good_as_won() {
            let finish = Choice::Fight(FightChoice::Finish);
            offers.insert(0, Offer::new(finish, "Let the bot finish the fight"));
        }
        let stand_in = Choice::Fight(FightChoice::StandIn);
        let stand_in = Offer::new(stand_in, format!("Let the bot play {name}"));
        offers.push(stand_in.within(OfferGroup::Others));
        offers
    }
}

/// Returns whether half of the party is down.
fn is_going_badly(battle: &Battle) -> bool {
    let fallen = battle.party.iter().filter(|one| !one.is_conscious());
    2 * fallen.count() >= battle.party.len()
}

/// Returns the line that says whose turn it is, and who will act before that fighter's next.
fn turn_line(battle: &Battle, teller: &FightTeller, index: usize) -> Line {
    let fighter = battle.fighter(index);
    let mut line = Line::default().bold(format!("{}'s turn.", fighter.name));
    if fighter.player.is_none() {
        line = line.plain(" While you are down, you choose for your companions.");
    }
    let others = (index + 1..battle.everyone().end).chain(0..index);
    let next = others.filter(|&other| battle.is_standing(other) && battle.is_in_view(other));
    let labels: Vec<String> = next
        .map(|other| battle.fighter(other).label.clone())
        .collect();
    line.plain(format!(
        " Then {}.",
        short_names(teller, &labels).join(", ")
    ))
}

/// Returns a line for each kind of foe that the party can see: "Two wiry goblins: G1 (hurt), G2".
fn foe_lines(battle: &Battle) -> Vec<Line> {
    let mut foes: Vec<usize> = battle.everyone().collect();
    foes.retain(|&index| {
        !battle.fighter(index).is_on_party_side()
            && battle.is_standing(index)
            && battle.is_in_view(index)
    });
    let mut lines = Vec::new();
    for alike in grouped(foes, |&index| battle.fighter(index).name.clone()) {
        let token = |&index: &usize| {
            let label = &battle.fighter(index).label;
            match state_of(battle, index).as_slice() {
                [] => label.clone(),
                words => format!("{label} ({})", words.join(", ")),
            }
        };
        let mut words = alike.iter().map(token).join(", ");
        if battle
            .block(alike[0])
            .is_some_and(|block| block.has_pack_tactics())
        {
            words += ". Fighting as a pack gives Advantage on anyone who is next to a friend.";
        }
        let name = if let [one] = alike[..] {
            battle.name_at_the_table(one).to_owned()
        } else {
            let foes = alike.iter().flat_map(|&index| &battle.fighter(index).foe);
            appearances(
                battle.content,
                battle.dungeon,
                foes.map(|foe| &foe.stat_block),
            )
        };
        lines.push(key::labelled(&format!("{}:", capitalised(&name)), &words));
    }
    lines
}

/// Returns a word for each thing that the party can see is wrong with the fighter at this index.
fn state_of(battle: &Battle, index: usize) -> Vec<String> {
    let mut words = Vec::new();
    match battle.wounds(index) {
        Some(Wounds::Hurt) => words.push("hurt".to_owned()),
        Some(Wounds::Bloodied) => words.push("Bloodied".to_owned()),
        _ => {}
    }
    let mut conditions = battle.conditions(index).clone();
    if conditions.contains(&Condition::Unconscious) {
        conditions.retain(|one| !matches!(one, Condition::Incapacitated | Condition::Prone));
    }
    let statuses = conditions.into_iter().map(Status::Condition);
    words.extend(statuses.map(status_name));
    words
}

/// Returns what the fighter with this index can do in its turn: a button for each tactic on its best
/// target, and a menu of other targets and of moves.
fn own_offers(battle: &Battle, teller: &FightTeller, index: usize) -> Vec<Offer> {
    let is_friend = |label: &String| {
        let other = battle.index_of(label);
        other.is_ok_and(|other| !battle.are_opposed(index, other))
    };
    let hurts_a_friend =
        |target: &TurnTarget| target.caught.len() > 1 && target.caught.iter().any(is_friend);
    let aim_at = |target: &TurnTarget| {
        let remark = if hurts_a_friend(target) {
            " (hurts a friend!)"
        } else if target.draws_attack {
            " (draws an attack!)"
        } else if target.has_sneak_attack {
            " (Sneak Attack)"
        } else {
            ""
        };
        format!(
            " → {}{remark}",
            text::listed(short_names(teller, &target.caught), "and")
        )
    };
    let mut offers = Vec::new();
    for option in battle.turn_options() {
        let play = |target| Choice::Fight(FightChoice::Play(option.tactic, target));
        let best = option.targets.first();
        let mut label = teller.offer_tactic(&option);
        if let Some(best) = best.filter(|_| option.stunt.is_none()) {
            label += &aim_at(best);
        }
        if let (Some(check), Some(character)) = (option.check, battle.character(index)) {
            label += &format!(" ({})", odds_for(character, check));
        }
        let mut offer = Offer::new(play(None), label);
        offer.is_taught = option.tactic == Tactic::Weakness;
        offer.is_risky = best.is_some_and(hurts_a_friend);
        offers.push(offer);
        for target in option.targets.iter().skip(1).take(MOST_OTHER_TARGETS) {
            let label = option.name.clone() + &aim_at(target);
            offers.push(
                Offer::new(play(Some(target.label.clone())), label).within(OfferGroup::Places),
            );
        }
    }
    let mut moves = battle.moves(index);
    moves.retain(|option| {
        let is_useful = match &option.goal {
            Goal::Cover(_) => true,
            Goal::Fighter(label) => battle
                .index_of(label)
                .is_ok_and(|other| battle.are_opposed(index, other)),
            _ => false,
        };
        is_useful && option.feet <= battle.feet_left(index)
    });
    moves.sort_by_key(|option| option.feet);
    for option in moves.into_iter().take(MOST_MOVES) {
        let choice = Choice::Fight(FightChoice::Move(option.destination));
        let offer = Offer::new(choice, teller.offer_move(&option.goal));
        offers.push(offer.within(OfferGroup::Places));
    }
    offers
}

/// Returns the names of the fighters with these `labels`. Of several, those whose names end in their
/// labels are given by those alone.
fn short_names<'a>(teller: &'a FightTeller, labels: &'a [String]) -> Vec<&'a str> {
    let names = labels.iter().map(|label| match teller.name(label) {
        name if labels.len() > 1 && name.ends_with(label.as_str()) => label.as_str(),
        name => name,
    });
    names.collect()
}
