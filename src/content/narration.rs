//! The words with which a delve's referee tells what happens, from `assets/narration.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::character::Class;

/// The referee's stock of words.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Narration {
    /// Names for ready-made characters, by class.
    names: BTreeMap<String, Vec<String>>,
    phrases: BTreeMap<String, Vec<String>>,
}

/// Something that the referee has to say, and has several wordings for.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case")]
pub enum Phrase {
    SetOut,
    FirstAdvice,
    WalkOn,
    WalkBack,
    CrossPit,
    DoorLocked,
    DoorStuck,
    KeyTurns,
    LockPicked,
    LockHolds,
    DoorForced,
    DoorBattered,
    NoticesTrap,
    NoticesDoor,
    NoticesLurker,
    NoticesCache,
    FindsNothing,
    Scouts,
    SearchFirst,
    TrapSprings,
    TrapDisarmed,
    StudiedInVain,
    WorkedSlowly,
    AnswerRight,
    AnswerWrong,
    CreaturesHere,
    CreaturesCome,
    CreaturesFollow,
    Unnoticed,
    Expected,
    OddsEasy,
    OddsHard,
    OddsDangerous,
    OddsDeadly,
    StillUnseen,
    LetBy,
    Ambush,
    Sneaked,
    Spotted,
    Parleyed,
    Rebuffed,
    WayWorks,
    InReturn,
    GiftIsHeld,
    WantCanBeMet,
    WantCanBeTried,
    FailureIsAFight,
    ShowsThing,
    Vouches,
    WantsKnowledge,
    WantsThing,
    WantsCulprit,
    WantsFriend,
    WantsFoeBeaten,
    WantsMechanism,
    WantsMoney,
    WantsTooLate,
    TalkIsOver,
    WonOverSlowly,
    Waited,
    ShortRest,
    RestHealsNobody,
    LongRest,
    WanderersPass,
    WanderersAttack,
    FightBegins,
    FoesSurprised,
    FightWon,
    MayFlee,
    Fled,
    SteppedOut,
    ThrownOut,
    GuardWillDrop,
    GoneInAgain,
    LeaderFound,
    PeaceIsOpen,
    PeaceIsFarOff,
    PlanWorks,
    PeaceMade,
    LeaderFalls,
    LastBlow,
    AtYourMercy,
    LeaderSpared,
    LeaderYields,
    LeaderFlees,
    LeaderEscapes,
    JobDone,
    Dilemma,
    TakesOver,
    Defeated,
    TimeRunsOut,
    WayOutBarred,
    GaveUp,
    Left,
}

impl Narration {
    /// Returns the wordings of a phrase, of which there is at least one.
    pub fn wordings(&self, phrase: Phrase) -> &[String] {
        &self.phrases[<&str>::from(phrase)]
    }

    /// Returns the names that a ready-made character of a class may have.
    pub fn names(&self, class: Class) -> &[String] {
        self.names
            .get(<&str>::from(class))
            .map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::testing::CONTENT;
    use crate::util::text;

    #[test]
    fn every_phrase_has_wordings_that_can_be_filled() {
        let narration = &CONTENT.narration;
        assert_eq!(narration.phrases.len(), Phrase::VARIANTS.len());
        for &phrase in Phrase::VARIANTS {
            assert!(!narration.wordings(phrase).is_empty(), "{phrase:?}");
            for wording in narration.wordings(phrase) {
                let filled = text::fill(wording, |name| {
                    ["who", "what"].contains(&name).then(String::new)
                });
                assert!(!filled.contains('{'), "{wording}");
            }
        }
    }
}
