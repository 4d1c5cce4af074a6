//! The shape of `mechanisms.toml`, and of a story's order for a mechanism. `docs/content.md`
//! explains each field.

use serde::Deserialize;

use super::effect_template::EffectTemplate;
use super::schema::Themes;
use super::toned::Toned;
use crate::model::dungeon::TerrainKind;
use crate::model::effect::{Effect, Skill};
use crate::model::rules::Tier;

/// A kind of mechanism, before it has rooms or figures.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MechanismKind {
    /// The name with its article: "the sluice".
    pub name: String,
    /// The id of the furniture that stands for it.
    pub piece: String,
    #[serde(default)]
    pub themes: Themes,
    /// Whether it is too finely made for a cave.
    #[serde(default)]
    pub needs_masonry: bool,
    /// Whether somebody must feed it or keep it alight, so that a disused place cannot have it.
    #[serde(default)]
    pub needs_upkeep: bool,
    /// How many times likelier it is to be tried than most kinds, because few maps have a place for it.
    pub weight: Option<u32>,
    /// The words of each of the `sights` that name it.
    pub noun: String,
    /// Sentences that describe it, to be read aloud.
    pub sights: Vec<Toned>,
    pub action: String,
    #[serde(default)]
    pub reverse_action: String,
    /// What the GM needs to run it.
    pub play: String,
    /// Sentences on how the inhabitants use it.
    pub uses: Vec<Toned>,
    /// The skill with which the party learns the `hint`.
    pub study: Skill,
    pub hint: String,
    pub report: String,
    /// What `play` describes.
    #[serde(default)]
    does: EffectTemplate,
    /// What it does to the other room.
    pub there: ChangeKind,
}

impl MechanismKind {
    /// Returns what the mechanism does at a tier.
    pub fn effect_at(&self, tier: &Tier) -> Effect {
        self.does.fill(|placeholder| tier.figure(placeholder))
    }
}

/// What a kind of mechanism does to the room that it is aimed at.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChangeKind {
    pub aim: MechanismAim,
    /// The words of each of the `signs` that name the workings.
    pub noun: String,
    /// Sentences that describe the workings beforehand, to be read aloud.
    pub signs: Vec<Toned>,
    /// The id of the furniture that the signs speak of, if they speak of any.
    pub piece: Option<String>,
    pub after: String,
    /// Whether everybody in the room suffers the mechanism's effect.
    #[serde(default)]
    pub struck: bool,
    pub consequences: Vec<ConsequenceKind>,
}

/// What a room must have for a mechanism that changes it to matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MechanismAim {
    /// Any fight.
    Foes,
    /// A fight with the followers of a side, who can be called or cut off.
    Guards,
    Traps,
    /// Nothing but the door that the consequences need.
    Door,
}

/// A consequence as it is written, before it has squares. See `Consequence` for what each does.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum ConsequenceKind {
    Terrain(NewTerrain),
    /// Copies of the piece with this id appear all over the room.
    Strew(String),
    /// The piece with this id appears in the middle of the room.
    Drop(String),
    /// The water runs out of the mechanism's own room or of one near it, if any has water. The
    /// sentence is read aloud there afterwards.
    Drain(String),
    Douse,
    Expose,
    SpoilLoot,
    StillTraps,
    /// The guards come to the mechanism's own room.
    Summon,
    /// The guards go to an empty room that is out of the way.
    Divert,
    /// One of these creatures, the strongest that suits the party, is let loose.
    Release(Vec<String>),
    Bar,
    /// A locked door or a portcullis opens.
    Unlock,
    /// A secret door opens.
    Uncover,
    /// A bridge of this name is drawn up from a pit, which is dug in a passage beforehand.
    Unbridge(String),
}

/// The terrain that a mechanism makes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewTerrain {
    pub kind: TerrainKind,
    pub name: String,
    /// How much of the room it covers, as a percentage.
    #[serde(default)]
    pub percent: usize,
    /// Whether it cannot be walked on.
    #[serde(default)]
    pub blocks: bool,
    pub rule: String,
    /// What `rule` describes.
    does: EffectTemplate,
}

impl NewTerrain {
    /// Returns what the terrain does at a tier.
    pub fn effect_at(&self, tier: &Tier) -> Effect {
        self.does.fill(|placeholder| tier.figure(placeholder))
    }
}

/// A story's order for a mechanism from the stock, with its own name and look.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MechanismOrder {
    /// The id by which the story's deeds name it, as in `worked dam`.
    pub id: String,
    /// The key of its kind in `mechanisms.toml`.
    pub kind: String,
    /// The name with its article: "the dam".
    pub name: String,
    /// The id of the set piece that it is in, or of a person or a thing whose room it is in.
    pub room: String,
    /// The room that it should change if the map allows, named in the same way.
    pub changes: Option<String>,
    pub sight: String,
    pub noun: String,
    /// The id of the furniture that stands for it, in place of the kind's own. A piece that the
    /// room has already is used as it is.
    pub piece: Option<String>,
    /// What one does to work it, in place of the kind's own words.
    pub action: Option<String>,
    /// A sentence on how the inhabitants use it, in place of the kind's own.
    #[serde(rename = "use")]
    pub use_by_inhabitants: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rules::Party;
    use crate::testing::CONTENT;

    #[test]
    fn mechanisms_name_what_exists_and_have_their_figures_at_every_level() {
        assert!(CONTENT.mechanisms.len() >= 14);
        for (id, kind) in CONTENT.mechanisms.iter() {
            let there = &kind.there;
            assert!(
                kind.sights
                    .iter()
                    .all(|sight| sight.text.contains(&kind.noun)),
                "{id}"
            );
            assert!(
                there
                    .signs
                    .iter()
                    .all(|sign| sign.text.contains(&there.noun)),
                "{id}"
            );
            assert!(kind.play.contains("{there}"), "{id}");
            for for_players in [&kind.hint, &kind.report] {
                assert!(!for_players.replace("{way}", "").contains('{'), "{id}");
            }

            let mut pieces = vec![&kind.piece];
            pieces.extend(&there.piece);
            for level in [1, 5, 11, 17] {
                let tier = Party { level, size: 4 }.tier();
                let effect = kind.effect_at(tier);
                assert_eq!(effect.save.is_some(), there.struck, "{id}");
                for consequence in &there.consequences {
                    match consequence {
                        ConsequenceKind::Terrain(terrain) => {
                            assert_ne!(terrain.effect_at(tier), Effect::default(), "{id}");
                        }
                        ConsequenceKind::Strew(piece) | ConsequenceKind::Drop(piece) => {
                            pieces.push(piece);
                        }
                        ConsequenceKind::Release(beasts) => {
                            assert!(beasts.iter().all(|name| CONTENT.srd.contains_key(name)));
                        }
                        _ => {}
                    }
                }
            }
            assert!(
                pieces
                    .iter()
                    .all(|&piece| CONTENT.pieces.contains_key(piece)),
                "{id}"
            );
        }
    }
}
