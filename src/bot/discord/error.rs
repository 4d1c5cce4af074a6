//! Why a request to Discord failed, in words that are fit for the log: no token, and no user's text.

use itertools::Itertools;
use reqwest::StatusCode;
use serde_json::Value;

use crate::util::text;

const LONGEST_REASON: usize = 400;

#[derive(Debug, thiserror::Error)]
pub enum DiscordError {
    #[error("Discord answered {route} with {status}, code {code}: {reason}")]
    Refused {
        route: String,
        status: StatusCode,
        code: i64,
        reason: String,
    },
    #[error("Discord could not be reached: {}", causes(.0))]
    Unreachable(reqwest::Error),
    #[error("Discord has told this host to send nothing for a while")]
    Barred,
}

impl DiscordError {
    pub(super) fn refused(route: String, status: StatusCode, answer: &Value) -> Self {
        let message = answer["message"]
            .as_str()
            .unwrap_or("no reason given")
            .to_owned();
        let reason = [vec![message], wrong_fields("", &answer["errors"])]
            .concat()
            .join("; ");
        let code = answer["code"].as_i64().unwrap_or(0);
        Self::Refused {
            route,
            status,
            code,
            reason: text::excerpt(&reason, LONGEST_REASON),
        }
    }

    pub fn code(&self) -> Option<i64> {
        if let Self::Refused { code, .. } = self {
            Some(*code)
        } else {
            None
        }
    }

    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refused { status, .. } = self {
            Some(*status)
        } else {
            None
        }
    }

    /// The request may have been carried out, and only its answer lost.
    pub fn may_have_arrived(&self) -> bool {
        match self {
            Self::Refused { status, .. } => status.is_server_error(),
            Self::Unreachable(error) => !error.is_connect(),
            Self::Barred => false,
        }
    }

    pub(super) fn may_pass(&self) -> bool {
        self.status().is_none_or(|status| {
            status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
        })
    }
}

/// An interaction's address holds its token.
impl From<reqwest::Error> for DiscordError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

/// reqwest's own message is only "error sending request".
fn causes(error: &reqwest::Error) -> String {
    anyhow::Chain::new(error).join(": ")
}

/// ".embeds.0.title BASE_TYPE_MAX_LENGTH". The sentence that comes with each code may quote the value.
fn wrong_fields(path: &str, errors: &Value) -> Vec<String> {
    let codes = errors["_errors"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|error| error["code"].as_str());
    let fields = errors
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, inner)| inner.is_object());
    let deeper = fields.flat_map(|(field, inner)| wrong_fields(&format!("{path}.{field}"), inner));
    codes
        .map(|code| format!("{path} {code}"))
        .chain(deeper)
        .collect()
}
