//! The words by which a rule, lore and an author's note can be told apart.

use crate::import::monsters::wording::{has_any_word, is_one_of, words};
use crate::util::text::{self, pattern};

/// Words are taken to be the same if they start with this many letters in common.
const STEM_LENGTH: usize = 4;
/// The stems that so many rules have that sharing one shows no link between two sentences.
const COMMON_STEMS: [&str; 14] = [
    "atta", "crea", "dama", "each", "feet", "from", "have", "make", "mele", "must", "reac", "take",
    "that", "with",
];

/// Returns whether a text has a word of the game. That is enough to keep a sentence in the
/// paragraph of a rule, though too little to show that a whole paragraph is one.
pub fn has_game_words(text: &str) -> bool {
    let game_words = pattern!(
        r"(?ix) \b( statistics | gear | equipment | transforms? | reverts | resistance | immun(e|ity)
            | initiative | hits? | miss(es)? | succeeds? | fails? | prone | grappled | restrained
            | blinded | charmed | deafened | frightened | incapacitated | invisible | paraly[sz]ed
            | petrified | poisoned | stunned | unconscious | exhaustion | cursed | must | instead
            | dies | destroyed | heals? | regains? | hp | provok(e|es|ing) | cover | terrain | speed
            | movement | space | area | radius | cone | range | all(y|ies) | creatures | targets
            | attacker | objects? | abilit(y|ies) | duration | lasts | until | bonus | rolls?
            | \d+\ (round|minute|hour)s? )\b"
    );
    game_words.is_match(text)
}

/// Returns whether a text has dice or a saving throw, which make it a rule however it is worded.
pub fn has_roll(text: &str) -> bool {
    pattern!(r"\d+d\d|saving throw|Saving Throw").is_match(text)
}

/// Returns whether a text has a term that lore or advice to the GM uses, and rules do not.
pub fn has_lore_terms(text: &str) -> bool {
    let terms = pattern!(
        r"(?ix) \b( scholars | sages | legends? | tales | rumou?r(s|ed) | villagers | locals | folk
            | travell?ers | adventurers | the\ party | players | PCs | tactics | in\ (combat|battle)
            | prefers? | likes\ to | tends?\ to | usually | often | typically | rarely | seldom
            | sometimes | (is|are)\ (found|known|said|prized|native) | centur(y|ies) | dwells?
            | lives?\ in | inhabits? | roams? | lurks? | hunts | feeds\ on | (was|were)\ (once|first|created|bred)
            | (feared|hunted|revered|worshipp?ed)\ (by|for|as) | long\ ago )\b"
    );
    terms.is_match(text)
}

/// Returns whether a sentence opens with the monster's name in the plural, as in "Lock eels
/// hunt…", or after "a".
pub fn speaks_of_species(sentence: &str, name: &str) -> bool {
    let Some(noun) = words(name).last() else {
        return false;
    };
    let start = text::fold(sentence);
    let any_one = text::fold(&text::with_article(name));
    if start
        .strip_prefix(&any_one)
        .is_some_and(|rest| rest.starts_with(' '))
    {
        return true;
    }
    let plural = text::plural(noun);
    // "Summoned eels" are some that the rule has made, and not the species.
    let may_precede = |word: &&str| {
        let is_in_name = words(name).any(|part| part.eq_ignore_ascii_case(word));
        is_in_name || is_one_of(word, &["many", "most", "some", "these", "wild", "young"])
    };
    let subject = words(sentence).find(|word| !may_precede(word));
    plural != noun && subject.is_some_and(|word| word.eq_ignore_ascii_case(&plural))
}

/// Returns whether a text has a term that rules use and lore does not, such as dice or a DC.
pub fn has_rule_terms(text: &str) -> bool {
    let terms = pattern!(
        r"(?ix) \b( \d*d\d+ | DC | AC | to\ hit | saving\ throws? | hit\ points? | recharges? | \d/day
            | (an|bonus|this|the|its|\d)\ actions? | reaction | (its|each|next|per|your)\ turns?
            | (dis)?advantage\ on | attack\ rolls? | the\ target | (that|each|one)\ creature
            | within\ \d+ | (its|their)\ (\w+\ )?speed | (short|long)\ rest | (takes?|deals?)\ [^.]{0,30}damage
            | makes\ [^.]{0,40}attacks? | casts? | at\ will | concentration | \w+\ condition
            | \d\)?\ \w+\ damage | unoccupied | (the|this)\ (effect|grapple|spell) | for\ \d+\ (round|minute|hour)s? )\b"
    );
    terms.is_match(text)
}

/// Returns whether a paragraph starts as the further paragraphs of a rule do: "If it fails…".
pub fn continues_rule(paragraph: &str) -> bool {
    let start = pattern!(
        r"(?x) ^( \d | [\w\ ]{1,20}: | ( If | When | Whenever | While | Until | Once | On | At | After | During | Each
            | Any | It | This | Otherwise | Additionally | In\ addition | The\ target | Advantage | Disadvantage
            | Alternatively | Afterwards? | Upon | Unless | Should | Then | Roll | To\ do\ so | For\ the\ duration
            | As\ an?(\ bonus)?\ (re)?action | (All\ |Other\ )?([Cc]reatures|[Tt]argets|[Aa]llies)\ (that|who|in|within)
            | The\ \w+\ (lasts|ends) | (A|An|The|Every)(\ \w+)?\ (creature|target|humanoid) )\b )"
    );
    start.is_match(paragraph)
}

/// Returns whether a text starts by saying what the monster does: "The eel magically turns…".
pub fn tells_deed(text: &str) -> bool {
    let deed = pattern!(
        r"(?x) ^( It | He | She | The(\ [\w'’-]+){1,3} )\ ( magically | can | can['’]t | makes | moves | uses
            | takes | gains | regains | must | teleports | targets | chooses | creates | summons | deals | may
            | shape-shifts | polymorphs | transforms | cannot | then | loses | reverts | has\ (dis)?advantage | is\ immune )\b"
    );
    let terse_deed = pattern!(r"^(Becomes|Casts|Flies|Makes|Moves|Pulls|Takes|Teleports|Uses) ");
    deed.is_match(text) || terse_deed.is_match(text)
}

/// Returns whether some sentences point back to the rule before them, or carry on its mechanics.
pub fn refers_back(sentences: &str) -> bool {
    let references = pattern!(
        r"(?ix) \b( targets? | this | so | then | also | instead | again | otherwise | either | same
            | (the|that|each)\ (creature|damage|attack|attacker|effect|save|spell|condition|curse|grapple|area|roll|action)s?
            | DC | \d*d\d+ | saves? | saving | success | succeeds? | failure | fail(s|ed)? | hits? | miss(es)?
            | until | ends? | lasts? | affected | turn | recharges? | or\ smaller | statistics | equipment
            | gear | initiative | resistance | burning | allies | at\ a\ time | replace | hp | dies
            | removes | reverts | for\ \d+\ (round|minute)s? )\b"
    );
    references.is_match(sentences)
}

/// Returns whether a sentence opens with a condition or a label, which ties it to the one before.
pub fn opens_with_link(sentence: &str) -> bool {
    let starts_with_subject = ["It ", "A ", "An ", "The "]
        .iter()
        .any(|start| sentence.starts_with(start));
    !starts_with_subject && continues_rule(sentence)
}

/// Returns whether a sentence uses a telling word of the `earlier` text, other than the `name`'s.
pub fn shares_word(sentence: &str, earlier: &str, name: &str) -> bool {
    let stems = |text: &str| -> Vec<String> {
        let starts = words(text).filter_map(|word| word.get(..STEM_LENGTH));
        starts.map(str::to_lowercase).collect()
    };
    let earlier_stems = stems(earlier);
    let name_stems = stems(name);
    stems(sentence).iter().any(|stem| {
        earlier_stems.contains(stem)
            && !name_stems.contains(stem)
            && !is_one_of(stem, &COMMON_STEMS)
    })
}

/// Returns whether an entry's name is one that authors give to a note, such as "Scaling".
pub fn is_note_title(name: &str) -> bool {
    let title = pattern!(
        r"(?ix) ^( notes? | tips? | n\.?b | p\.?s | edit | update | changes | changelog | credits? | feedback
            | (\w+['’]?s?\ )?(advice|commentary) | (dm|gm|designer|author)(['’]?s)?\ \w+ | pro\ ?tip | for\ (the\ )?(dm|gm)s?
            | (scaling|harvesting)(\ (up|down|for|it|the|this)\b.*)? | balanc(e|ing) | difficulty | playtest.*
            | (plot|story|adventure)\ hooks?
            | (running|using|adjusting|playing|tuning)\ (the|this|it|a)\b.* | notes?\ (on|for|from|about)\ .* )$"
    );
    title.is_match(name)
}

/// Returns whether a text speaks as an author does to a GM: of the table, and not of the fight.
pub fn speaks_to_gm(text: &str) -> bool {
    // Most rules have none of these words, which is far quicker to find than the pattern.
    let cues = [
        "i",
        "my",
        "party",
        "parties",
        "players",
        "pcs",
        "table",
        "campaign",
        "game",
        "group",
        "free",
        "consider",
        "cr",
        "too",
        "harder",
        "easier",
        "tougher",
        "playtest",
        "playtesting",
        "want",
    ];
    let address = pattern!(
        r"(?x) \b( I(\ [a-z]+|['’][a-z]+) | (?i: my\ (players|table|group|party|game|campaign)
            | your\ (players|table|group|party|game|campaign|PCs) | feel\ free | playtest(ing)?
            | (level|larger|smaller|stronger|weaker)[\w\ -]{0,12}\ (party|parties|group) | party\ of\ \w+
            | consider\ \w+ing | (raises?|lowers?|increases?|makes?)\ (it|its|the)\ CR | you\ want\ (a|it|to\ make)
            | too\ (easy|hard|strong|weak|deadly) | (harder|easier|tougher)\ (fight|encounter|version) ) )\b"
    );
    // A monster's own speech, in quotation marks, may have any of those words.
    has_any_word(text, &cues) && !text.contains(['"', '“']) && address.is_match(text)
}
