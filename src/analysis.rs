//! What Plotline says about one message.

use serde::{Deserialize, Serialize};

use crate::batch::Message;

/// How a message frames events. It never says whether the message is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    Conspiracy,
    Critical,
    Neither,
    UnsupportedLanguage,
}

impl Verdict {
    /// The verdicts that the network tells apart, in the order of its outputs.
    pub const CLASSES: [Self; 3] = [Self::Conspiracy, Self::Critical, Self::Neither];

    pub fn name(self) -> &'static str {
        match self {
            Self::Conspiracy => "CONSPIRACY",
            Self::Critical => "CRITICAL",
            Self::Neither => "NEITHER",
            Self::UnsupportedLanguage => "UNSUPPORTED_LANGUAGE",
        }
    }

    /// Only oppositional messages have roles.
    pub fn is_oppositional(self) -> bool {
        matches!(self, Self::Conspiracy | Self::Critical)
    }
}

/// A part that a message gives to someone or something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Role {
    Agent,
    Facilitator,
    Victim,
    Campaigner,
    Objective,
    NegativeEffect,
}

impl Role {
    pub const COUNT: usize = 6;
    /// In the order of the network's outputs.
    pub const ALL: [Self; Self::COUNT] =
        [Self::Agent, Self::Facilitator, Self::Victim, Self::Campaigner, Self::Objective, Self::NegativeEffect];

    pub fn name(self) -> &'static str {
        match self {
            Self::Agent => "AGENT",
            Self::Facilitator => "FACILITATOR",
            Self::Victim => "VICTIM",
            Self::Campaigner => "CAMPAIGNER",
            Self::Objective => "OBJECTIVE",
            Self::NegativeEffect => "NEGATIVE_EFFECT",
        }
    }
}

/// A stretch of the message that has a role. Offsets count code points of the original text, end exclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub role: Role,
    pub start: usize,
    pub end: usize,
    pub text: String,
    pub score: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probabilities {
    pub conspiracy: f32,
    pub critical: f32,
    pub neither: f32,
}

impl Probabilities {
    pub fn of(&self, verdict: Verdict) -> f32 {
        match verdict {
            Verdict::Conspiracy => self.conspiracy,
            Verdict::Critical => self.critical,
            Verdict::Neither => self.neither,
            Verdict::UnsupportedLanguage => 0.0,
        }
    }

    pub fn likeliest(&self) -> Verdict {
        let oppositional = self.likelier_oppositional();
        if self.neither >= self.of(oppositional) { Verdict::Neither } else { oppositional }
    }

    /// The likelier of the PAN task's two classes. A tie goes to the critic.
    pub fn likelier_oppositional(&self) -> Verdict {
        if self.conspiracy > self.critical { Verdict::Conspiracy } else { Verdict::Critical }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "es")]
    Spanish,
    #[serde(rename = "other")]
    Other,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
            Self::Other => "other",
        }
    }
}

/// The result for one message: a `jsonl` line, and what the page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub id: String,
    pub text: String,
    pub language: Language,
    pub verdict: Verdict,
    pub unsure: bool,
    pub probabilities: Probabilities,
    pub spans: Vec<Span>,
    pub model: String,
    /// `YYYY-MM-DD`, if the message came from a file that has dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Only if the user asked for senders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
}

impl Analysis {
    /// The verdict to show, or `None` if the result is unsure.
    pub fn shown(&self) -> Option<Verdict> {
        (!self.unsure).then_some(self.verdict)
    }
}

/// All that the model finds in a message. Unlike an [`Analysis`], it has spans whatever the verdict, as PAN asks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub language: Language,
    pub probabilities: Probabilities,
    pub unsure: bool,
    pub spans: Vec<Span>,
    pub model: String,
}

impl Reading {
    pub fn verdict(&self) -> Verdict {
        if self.language == Language::Other { Verdict::UnsupportedLanguage } else { self.probabilities.likeliest() }
    }

    /// As [`Analysis::shown`].
    pub fn shown(&self) -> Option<Verdict> {
        (!self.unsure).then_some(self.verdict())
    }

    pub fn present(&self, message: &Message) -> Analysis {
        let (Message { id, text, date, sender }, verdict) = (message.clone(), self.verdict());
        let Self { language, probabilities, unsure, spans, model } = self.clone();
        let spans = if verdict.is_oppositional() { spans } else { Vec::new() };
        Analysis { id, text, language, verdict, unsure, probabilities, spans, model, date, sender }
    }
}
