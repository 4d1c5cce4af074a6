//! An effect whose figures depend on the party's level.

use serde::Deserialize;

use crate::model::effect::Effect;
use crate::util::text;

/// The fields of an [`Effect`], with the same placeholders as the sentence that describes it:
/// `save = "Dex {0}"`. Both are filled from one table, so their figures cannot differ.
#[derive(Debug, Default, Deserialize)]
pub struct EffectTemplate(serde_json::Map<String, serde_json::Value>);

impl EffectTemplate {
    /// Returns the effect with each placeholder replaced by what `figure` gives for its name.
    pub fn fill(&self, figure: impl FnMut(&str) -> Option<String>) -> Effect {
        let json = serde_json::to_string(&self.0).expect("it is plain data");
        serde_json::from_str(&text::fill(&json, figure))
            .expect("the content's tests fill every template at every tier")
    }
}
