//! The tracker's menus, which hold its tokens and all that is rare.

use itertools::Itertools;
use serenity::all::{
    CreateActionRow, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
};
use strum::VariantArray;

use super::TrackerControls;
use crate::bot::action::{FightAction, MENU_LENGTH, MenuEntry};
use crate::bot::fight_action::TrackerPage;
use crate::bot::replies::fights::{death_save_entries, move_entry, stunt_entries};
use crate::bot::replies::ticked;
use crate::bot::replies::tracker::{name_for_gm, state_for_gm};
use crate::fight::{Condition, Refuge, Status, Surprised, Wounds};
use crate::model::run::Retreat;
use crate::output::key::fight::status_name;

const MOST_STUNTS: usize = 12;

impl TrackerControls<'_> {
    /// Returns an entry for every fighter. The fallen come last, as a menu cannot hold a large fight.
    fn token_entries(&self, fighters: impl Iterator<Item = usize>) -> Vec<MenuEntry> {
        let battle = self.battle;
        let mut entries = Vec::new();
        for index in fighters.sorted_by_key(|&index| !battle.fighter(index).is_on_floor()) {
            let label = self.label(index);
            let words = format!(
                "{label} · {} {}",
                name_for_gm(battle, index),
                state_for_gm(battle, index)
            );
            entries.push(MenuEntry::new(words.trim_end(), &label));
        }
        entries
    }

    pub(super) fn token_menu(&self) -> Option<CreateActionRow> {
        let creature = self.creature.map(|index| self.label(index));
        let pick = self.act(FightAction::Pick(creature.unwrap_or_default()));
        pick.menu(
            "Pick a creature, or its target",
            self.token_entries(self.battle.everyone()),
        )
    }

    /// Returns the menu from which several targets of an action are chosen at once.
    pub(super) fn targets_menu(&self, creature: usize, id: u8) -> Option<CreateActionRow> {
        let action = self.actions.iter().find(|action| action.id == id)?;
        let mut others: Vec<usize> = self.battle.everyone().collect();
        others.retain(|&other| other != creature && self.battle.fighter(other).is_on_floor());
        others.sort_by_key(|&other| !self.battle.are_opposed(creature, other));
        let entries = self.token_entries(others.into_iter()).into_iter();
        let options: Vec<CreateSelectMenuOption> = entries
            .take(MENU_LENGTH)
            .map(|entry| CreateSelectMenuOption::new(entry.label, entry.value))
            .collect();
        let count = u8::try_from(options.len())
            .ok()
            .filter(|&count| count > 0)?;
        let id = self.act(FightAction::ActOn(self.label(creature), id)).id();
        let placeholder = MenuEntry::new(&format!("Whom does {} catch?", action.name), &"").label;
        let menu = CreateSelectMenu::new(id, CreateSelectMenuKind::String { options });
        Some(CreateActionRow::SelectMenu(
            menu.placeholder(placeholder).max_values(count),
        ))
    }

    /// Returns the entries of the menu "More". Those about the fight as a whole always fit.
    pub(super) fn rare_entries(&self) -> Vec<MenuEntry> {
        let battle = self.battle;
        let mut entries = Vec::new();
        if let Some(acting) = battle.fight.acting_index() {
            entries.extend(self.entries_for_acting(acting));
        }
        if let Some(subject) = self.subject {
            entries.extend(self.entries_about(subject));
        }
        if let Some(creature) = self.creature {
            entries.extend(self.action_entries(creature));
        }
        let rooms = battle.fight.rooms();
        let mut bystanders = battle.bystanders();
        bystanders.retain(|bystander| rooms.contains(&bystander.room));
        for bystander in bystanders {
            entries.push(
                FightAction::Provoke(bystander.at).entry(&format!("Fight {}", bystander.name)),
            );
        }
        let mut of_the_fight = vec![FightAction::Help.entry("Call for help")];
        if battle.fight.round > 0 {
            of_the_fight.push(FightAction::Back.entry("Go back a turn"));
        }
        for (side, words) in [
            (Surprised::Foes, "The creatures are surprised"),
            (Surprised::Party, "The party is surprised"),
        ] {
            if battle.can_surprise(side) {
                of_the_fight.push(FightAction::Surprise(side).entry(words));
            }
        }
        match battle.refuge().filter(|_| !battle.is_won()) {
            Some(Refuge::Room(room)) => of_the_fight
                .push(FightAction::Flee.entry(&format!("The party flees to room {room}"))),
            Some(Refuge::Outside) => {
                of_the_fight.push(FightAction::Flee.entry("The party flees outside"))
            }
            None => {}
        }
        of_the_fight.extend([
            FightAction::Join.entry("Add a character"),
            FightAction::Avrae.entry("Set this fight up in Avrae"),
            FightAction::End.entry("End the fight"),
        ]);
        entries.truncate(MENU_LENGTH - of_the_fight.len());
        entries.extend(of_the_fight);
        entries
    }

    /// Returns what only the fighter whose turn it is may need: a death save, an escape, or for a
    /// character the ways into rooms that the GM must reveal.
    fn entries_for_acting(&self, acting: usize) -> Vec<MenuEntry> {
        let (who, name) = (self.label(acting), self.name(acting));
        if self.battle.is_dying(acting) {
            return death_save_entries(&who, &format!("{name}: "));
        }
        let mut entries = Vec::new();
        if self.battle.character(acting).is_some() {
            entries.push(FightAction::Play(who.clone()).entry(&format!("{name}: play this turn")));
        }
        if self.battle.can_break_free(acting) {
            let words = format!("{name}: break free, or put out the flames");
            entries.push(FightAction::BreakFree(who).entry(&words));
        }
        entries.extend(self.exploring_entries(acting, &format!("{name}: ")));
        entries
    }

    /// Returns entries that take a character through a way out, and reveal the room beyond it.
    fn exploring_entries(&self, index: usize, prefix: &str) -> Vec<MenuEntry> {
        let mut entries = Vec::new();
        if self.battle.fighter(index).is_character() && self.battle.speed(index) > 0 {
            for way in self.battle.ways_to_explore(index) {
                let mut words = format!("{prefix}{}", self.teller.offer_move(&way.option.goal));
                if let Some(door) = way.shut_door {
                    words += &format!(", open its {}", door.name());
                }
                let walk = FightAction::Walk(self.label(index), way.option.destination);
                entries.push(walk.entry(&format!("{words}, and reveal room {}", way.room)));
            }
        }
        entries
    }

    /// Returns the pages about one token, and the ways in which a creature leaves the fight.
    fn entries_about(&self, subject: usize) -> Vec<MenuEntry> {
        let (who, name) = (self.label(subject), self.name(subject));
        let show = |page, words: &str| {
            FightAction::Show(who.clone(), page).entry(&format!("{name}: {words}"))
        };
        let mut entries = Vec::new();
        if self.battle.is_standing(subject) {
            entries.push(show(TrackerPage::Moves, "move, or use the furniture…"));
        }
        entries.push(show(
            TrackerPage::Conditions,
            "conditions, hiding and sides…",
        ));
        entries.push(
            FightAction::InitiativeForm(who.clone()).entry(&format!("{name}: change initiative…")),
        );
        if !self.battle.fighter(subject).is_character() {
            entries.push(show(TrackerPage::StatBlock, "stat block"));
            if self.battle.wounds(subject) == Some(Wounds::Down) {
                let spare = FightAction::Retreat(who.clone(), Retreat::Yielded);
                entries.push(spare.entry(&format!("{name} is only knocked out")));
            }
            if self.battle.is_standing(subject) {
                for (how, verb) in [(Retreat::Fled, "flees"), (Retreat::Yielded, "yields")] {
                    entries.push(
                        FightAction::Retreat(who.clone(), how).entry(&format!("{name} {verb}")),
                    );
                }
            }
        }
        entries
    }

    /// Returns every use of a creature's actions: each as it is, its first attack with an edge, and
    /// those with a save on targets of the GM's choosing.
    fn action_entries(&self, creature: usize) -> Vec<MenuEntry> {
        let who = self.label(creature);
        let usual = self.usual_actions();
        let mut entries = Vec::new();
        let ready = self.actions.iter().filter(|action| action.is_ready);
        for action in ready.clone() {
            entries.push(self.aimed(creature, action).entry(&self.aim_label(action)));
        }
        if let Some(attack) = usual.iter().find(|action| action.is_attack()) {
            let target = self.target.map(|target| self.label(target));
            for (is_better, edge) in [(true, "Advantage"), (false, "Disadvantage")] {
                let action =
                    FightAction::ActWith(who.clone(), attack.id, target.clone(), is_better);
                entries.push(action.entry(&format!("{}, with {edge}", self.aim_label(attack))));
            }
        }
        // Any attack can be turned on another creature this way too, but one entry is enough for that.
        let first_attack = usual.iter().copied().find(|action| action.is_attack());
        for action in ready
            .filter(|action| !action.is_attack())
            .chain(first_attack)
        {
            let page = FightAction::Show(who.clone(), TrackerPage::Targets(action.id));
            entries.push(page.entry(&format!("{} on chosen targets…", action.name)));
        }
        entries
    }

    pub(super) fn move_entries(&self, index: usize) -> Vec<MenuEntry> {
        let battle = self.battle;
        let who = self.label(index);
        let mut entries = stunt_entries(self.teller, &who, &battle.stunts(index), MOST_STUNTS);
        entries.extend(self.exploring_entries(index, ""));
        // Out of its turn, a token goes all the way.
        let feet_left = if battle.has_turn(index) {
            battle.feet_left(index)
        } else {
            u16::MAX
        };
        for option in battle.moves(index) {
            entries.push(move_entry(self.teller, &who, &option, feet_left));
        }
        entries.truncate(MENU_LENGTH - 1);
        entries.push(FightAction::Dodge(who).entry("Dodge"));
        entries
    }

    /// Returns an entry for every status that a fighter can have, with a tick on those that it has.
    pub(super) fn status_entries(&self, index: usize) -> Vec<MenuEntry> {
        let mut statuses = vec![Status::Concentrating, Status::Burning];
        if !self.battle.fighter(index).is_character() {
            statuses.extend([Status::Hidden, Status::Ally, Status::Retreated]);
        }
        statuses.extend(Condition::VARIANTS.iter().copied().map(Status::Condition));
        let mut entries = Vec::new();
        for status in statuses {
            let words = ticked(&status_name(status), self.battle.has_status(index, status));
            entries.push(FightAction::Toggle(self.label(index), status).entry(&words));
        }
        entries
    }
}
