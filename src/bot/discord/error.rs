//! Why a request to Discord failed, in words that are fit for the log: no token, and no user's text.

use itertools::Itertools;
use reqwest::StatusCode;
use serde_json::Value;

use crate::util::text;

const LONGEST_REASON: usize = 400;

/// Why a request to Discord failed.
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
    /// Returns the error for a request to `route` that Discord refused, with the reasons in its `answer`.
    pub(super) fn refused(route: String, status: StatusCode, answer: &Value) -> Self {
        let message = answer["message"].as_str().unwrap_or("no reason given");
        let mut reasons = vec![message.to_owned()];
        reasons.extend(wrong_fields("", &answer["errors"]));
        Self::Refused {
            route,
            status,
            code: answer["code"].as_i64().unwrap_or(0),
            reason: text::excerpt(&reasons.join("; "), LONGEST_REASON),
        }
    }

    /// Returns Discord's own code for the error, such as 10008 for an unknown message, if it
    /// answered.
    pub fn code(&self) -> Option<i64> {
        if let Self::Refused { code, .. } = self {
            Some(*code)
        } else {
            None
        }
    }

    /// Returns the HTTP status of Discord's answer, if it answered.
    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refused { status, .. } = self {
            Some(*status)
        } else {
            None
        }
    }

    /// Returns whether Discord may have carried out the request, and only its answer was lost.
    /// Sending such a request again could post a message twice.
    pub fn may_have_arrived(&self) -> bool {
        match self {
            Self::Refused { status, .. } => status.is_server_error(),
            Self::Unreachable(error) => !error.is_connect(),
            Self::Barred => false,
        }
    }

    /// Returns whether the same request might succeed later, as it may after a rate limit, a fault of
    /// Discord's, or no answer at all.
    pub(super) fn is_temporary(&self) -> bool {
        let Some(status) = self.status() else {
            return true;
        };
        status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
    }
}

/// The address is dropped from the error, because an interaction's address holds its token.
impl From<reqwest::Error> for DiscordError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

/// Returns an error with all of its causes, since reqwest's own message is only "error sending
/// request".
fn causes(error: &reqwest::Error) -> String {
    anyhow::Chain::new(error).join(": ")
}

/// Returns each field that Discord refused, with its code: ".embeds.0.title BASE_TYPE_MAX_LENGTH".
///
/// `errors` is the part of Discord's nested answer that is at `path`. The sentence that comes with
/// each code is left out, as it may quote a user's text.
fn wrong_fields(path: &str, errors: &Value) -> Vec<String> {
    let mut fields = Vec::new();
    for error in errors["_errors"].as_array().into_iter().flatten() {
        if let Some(code) = error["code"].as_str() {
            fields.push(format!("{path} {code}"));
        }
    }
    for (field, inner) in errors.as_object().into_iter().flatten() {
        if inner.is_object() {
            fields.extend(wrong_fields(&format!("{path}.{field}"), inner));
        }
    }
    fields
}
