//! The controls of the GM's tracker: whom it has open, and what that creature would aim at whom.
//!
//! The main page has four rows: what the open creature would most likely do, hit points, a menu of
//! tokens, and a menu of all that is rare.

mod buttons;
mod menus;

use itertools::Itertools;

use crate::bot::action::{Action, FightAction};
use crate::bot::fight_action::{Focus, TrackerPage};
use crate::bot::replies::Reply;
use crate::fight::{ActionKind, AttackOption, Battle, CombatAction, Reminder};
use crate::output::key::fight::FightTeller;
use crate::play::FightId;

const MOST_ATTACK_BUTTONS: usize = 2;

/// Builds the controls for one version of a fight.
pub(super) struct TrackerControls<'a> {
    battle: &'a Battle<'a>,
    teller: &'a FightTeller<'a>,
    reminders: &'a [Reminder],
    id: FightId,
    version: u32,
    page: TrackerPage,
    /// The creature whose actions are offered.
    pub creature: Option<usize>,
    /// Whether the GM has just picked a token from the menu.
    is_picked: bool,
    /// The token whose hit points, conditions and moves are offered.
    subject: Option<usize>,
    /// Whom the creature's actions are aimed at.
    target: Option<usize>,
    actions: Vec<CombatAction>,
    /// The attacks that the creature can legally make now.
    legal: Vec<AttackOption>,
}

/// Returns the creature to open when the GM has picked none: the one whose turn it is, or one with
/// legendary actions, or else the one that the acting character is likeliest to hit.
fn usual_creature(battle: &Battle, reminders: &[Reminder]) -> Option<usize> {
    let is_creature = |index: &usize| !battle.fighter(*index).is_character();
    let acting = battle.fight.acting_index();
    let legendary = reminders.iter().find_map(|reminder| match reminder {
        Reminder::Legendary { who, .. } => battle.fight.index_of(who),
        _ => None,
    });
    let nearest = acting.and_then(|index| battle.opponents(index).into_iter().find(is_creature));
    let mut standing = battle.everyone().filter(|&index| battle.is_standing(index));
    acting
        .filter(is_creature)
        .or(legendary)
        .or(nearest)
        .or(standing.find(is_creature))
}

impl<'a> TrackerControls<'a> {
    pub fn new(
        battle: &'a Battle<'a>,
        teller: &'a FightTeller<'a>,
        reminders: &'a [Reminder],
        id: FightId,
        version: u32,
        focus: &Focus,
    ) -> Self {
        let find = |label: &Option<String>| battle.fight.index_of(label.as_ref()?);
        let is_creature = |index: &usize| !battle.fighter(*index).is_character();
        // Once the open creature is down, the tracker moves on by itself, unless the GM picked it.
        let is_picked_from_menu = focus.creature.is_some() || focus.page != TrackerPage::Main;
        let picked = find(&focus.picked)
            .filter(|&index| is_picked_from_menu || battle.fighter(index).is_on_floor());
        let creature = picked
            .filter(is_creature)
            .or(find(&focus.creature))
            .or_else(|| usual_creature(battle, reminders));

        let mut controls = Self {
            battle,
            teller,
            reminders,
            id,
            version,
            page: focus.page,
            creature,
            is_picked: focus.creature.is_some(),
            subject: picked.or(creature),
            target: None,
            actions: Vec::new(),
            legal: Vec::new(),
        };
        if let Some(index) = creature.filter(|&index| battle.is_standing(index)) {
            controls.actions = battle.actions(index);
            controls.legal = battle.attacks(index);
            let last = find(&focus.target).filter(|&target| battle.is_standing(target));
            let in_reach = controls.legal.iter().min_by_key(|attack| attack.feet);
            controls.target = picked
                .filter(|picked| !is_creature(picked))
                .or(last)
                .or(in_reach.and_then(|attack| battle.fight.index_of(&attack.target)))
                .or(battle.opponents(index).first().copied());
        }
        controls
    }

    fn act(&self, action: FightAction) -> Action {
        Action::InFight(self.id, self.version, action)
    }

    fn label(&self, index: usize) -> String {
        self.battle.fighter(index).label.clone()
    }

    /// Returns a creature's label, or a character's name.
    fn name(&self, index: usize) -> &str {
        self.teller.name(&self.battle.fighter(index).label)
    }

    /// Adds the controls of the open page to a reply.
    pub fn add_to(&self, reply: Reply) -> Reply {
        let Some(subject) = self.subject.filter(|_| self.page != TrackerPage::Main) else {
            return reply
                .buttons(self.turn_buttons())
                .buttons(self.hp_buttons())
                .menu(self.token_menu())
                .menu(
                    self.act(FightAction::Menu)
                        .menu("More", self.rare_entries()),
                );
        };
        let name = self.name(subject);
        let menu = match self.page {
            TrackerPage::Moves => {
                let placeholder = format!("{name}: move, or use the furniture");
                self.act(FightAction::Menu)
                    .menu(&placeholder, self.move_entries(subject))
            }
            TrackerPage::Conditions => {
                let placeholder = format!("Conditions of {name}");
                self.act(FightAction::Menu)
                    .menu(&placeholder, self.status_entries(subject))
            }
            TrackerPage::Targets(action) => self.targets_menu(subject, action),
            TrackerPage::Main | TrackerPage::StatBlock => None,
        };
        let back = FightAction::Show(self.label(subject), TrackerPage::Main);
        reply.menu(menu).buttons([self.act(back).button("◀ Back")])
    }

    /// Returns the actions that get a button. Those that reach the target and spare the creature's
    /// friends come first, and of those a limited one such as a breath, and then a Multiattack. Between
    /// turns they are legendary ones.
    fn usual_actions(&self) -> Vec<&CombatAction> {
        let has_legendary = self.reminders.iter().any(|reminder| {
            matches!(reminder, Reminder::Legendary { who, .. } if self.battle.fight.index_of(who) == self.creature)
        });
        let ready = self.actions.iter().filter(|action| action.is_ready);
        let is_legendary_due =
            has_legendary && ready.clone().any(|one| one.kind == ActionKind::Legendary);
        let kind = if is_legendary_due {
            ActionKind::Legendary
        } else {
            ActionKind::Action
        };
        let usual = ready.filter(|action| action.kind == kind);
        let best_first = usual.sorted_by_key(|action| {
            let is_out_of_reach = self.legal_attack(action).is_none();
            (
                is_out_of_reach,
                self.catches_friend(action),
                !action.is_limited(),
                !action.is_routine(),
            )
        });
        best_first.take(MOST_ATTACK_BUTTONS).collect()
    }

    /// Returns whether an action that is aimed at the target would catch one of its user's own side.
    fn catches_friend(&self, action: &CombatAction) -> bool {
        let (Some(creature), Some(attack)) = (self.creature, self.legal_attack(action)) else {
            return false;
        };
        let caught = attack.caught.iter();
        let mut caught = caught.filter_map(|label| self.battle.fight.index_of(label));
        caught.any(|other| !self.battle.are_opposed(creature, other))
    }

    /// Returns the legal way to use an action on the target, if there is one.
    fn legal_attack(&self, action: &CombatAction) -> Option<&AttackOption> {
        let target = self.label(self.target?);
        let mut legal = self.legal.iter();
        legal.find(|attack| attack.action == action.id && attack.target == target)
    }

    fn aimed(&self, creature: usize, action: &CombatAction) -> FightAction {
        let target = self.target.map(|target| self.label(target));
        FightAction::Act(self.label(creature), action.id, target)
    }

    /// Returns "Scimitar → Mira", with all whom an area would catch. Out of its own turn, the
    /// creature's label comes first.
    fn aim_label(&self, action: &CombatAction) -> String {
        let mut label = action.name.clone();
        if let Some(creature) = self.creature.filter(|&one| !self.battle.has_turn(one)) {
            label = format!("{}: {label}", self.name(creature));
        }
        let is_covered = self
            .creature
            .zip(self.target)
            .is_some_and(|(creature, target)| self.battle.cover(creature, target).is_some());
        let is_due = self
            .creature
            .is_some_and(|creature| self.battle.may_take(creature, action));
        match (self.legal_attack(action), self.target) {
            (Some(attack), _) if is_covered && attack.feet == 0 => {
                format!(
                    "{label} → {} (in cover)",
                    self.teller.listed(&attack.caught)
                )
            }
            (Some(attack), _) => format!("{label} → {}", self.teller.listed(&attack.caught)),
            (None, Some(target)) if is_due => {
                format!("{label} → {} (out of reach)", self.name(target))
            }
            (None, Some(target)) => format!("{label} → {}", self.name(target)),
            (None, None) => label,
        }
    }
}
