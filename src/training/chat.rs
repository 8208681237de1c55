//! Asks a language model one question, through an OpenAI-compatible endpoint.

use std::time::Duration;

use serde_json::{Value, json};

use super::hub;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(300);
const ANSWER_TOKENS: u32 = 160;
const QUOTED_CHARACTERS: usize = 300;

#[derive(Debug, thiserror::Error)]
pub enum ChatError {
    #[error("could not reach the language model: {0}")]
    Unreachable(#[from] ureq::Error),
    #[error("the server answered with status {0}: {1:?}")]
    Status(u16, String),
    #[error("the server's answer is not a chat completion: {0:?}")]
    Foreign(String),
    #[error("the reply was empty")]
    Empty,
}

impl ChatError {
    /// Whether another text may fare better: this one may be too long, or filtered.
    pub fn concerns_one_text(&self) -> bool {
        matches!(self, Self::Empty | Self::Status(400 | 413 | 422, _))
    }

    fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Status(408 | 429 | 500.., _))
    }
}

pub struct Chat {
    agent: ureq::Agent,
    endpoint: String,
    model: String,
    key: Option<String>,
}

impl Chat {
    /// `url` is the API's base, such as `http://localhost:8080/v1`.
    pub fn new(url: &str, model: String, key: Option<String>) -> Self {
        // Without redirects, texts go only where the user said.
        let config = hub::client().http_status_as_error(false).max_redirects(0).timeout_global(Some(PATIENCE));
        let base = url.trim_end_matches('/').trim_end_matches("/chat/completions");
        Self { agent: config.build().new_agent(), endpoint: format!("{base}/chat/completions"), model, key }
    }

    pub fn ask(&self, prompt: &str) -> Result<String, ChatError> {
        for attempt in 0..ATTEMPTS - 1 {
            match self.ask_once(prompt) {
                Err(error) if error.may_pass() => std::thread::sleep(FIRST_PAUSE * 3u32.pow(attempt)),
                outcome => return outcome,
            }
        }
        self.ask_once(prompt)
    }

    fn ask_once(&self, prompt: &str) -> Result<String, ChatError> {
        let messages = [json!({ "role": "user", "content": prompt })];
        let question =
            json!({ "model": self.model, "messages": messages, "temperature": 0, "max_tokens": ANSWER_TOKENS });
        let mut request = self.agent.post(&self.endpoint).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(question.to_string())?;
        let body = response.body_mut().read_to_string()?;
        let quoted = || body.chars().take(QUOTED_CHARACTERS).collect();
        if !response.status().is_success() {
            return Err(ChatError::Status(response.status().as_u16(), quoted()));
        }
        let answer: Value = serde_json::from_str(&body).unwrap_or_default();
        let choices = answer.get("choices").ok_or_else(|| ChatError::Foreign(quoted()))?;
        let reply = choices[0]["message"]["content"].as_str().map(str::trim).filter(|reply| !reply.is_empty());
        reply.map(String::from).ok_or(ChatError::Empty)
    }
}
