//! The path of a message: words, windows, the network, then a verdict and spans.

use crate::decode::{Passage, Scores};
use crate::model::cpu::{Cpu, Instructions};
#[cfg(feature = "gpu")]
use crate::model::gpu::{Gpu, GpuError};
use crate::model::{Model, Reader};
use crate::text::{self, MAX_CHARACTERS, Word};
use crate::{Analysis, Language, Probabilities, Span, Verdict};

#[derive(Debug, thiserror::Error)]
pub enum AnalyseError {
    #[error("the message has {0} characters, and the limit is {MAX_CHARACTERS}: split it into parts")]
    TooLong(usize),
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

pub struct Analyser {
    pub(crate) reader: Reader,
    pub(crate) backend: Backend,
}

pub(crate) enum Backend {
    Cpu(Cpu),
    #[cfg(feature = "gpu")]
    Gpu(Box<Gpu>),
}

/// All that the model finds in a message. Unlike an [`Analysis`], it has spans whatever the verdict, as PAN asks.
#[derive(Clone, Debug)]
pub struct Reading {
    pub language: Language,
    pub probabilities: Probabilities,
    pub unsure: bool,
    pub spans: Vec<Span>,
}

impl Reading {
    pub fn verdict(&self) -> Verdict {
        if self.language == Language::Other { Verdict::UnsupportedLanguage } else { self.probabilities.likeliest() }
    }
}

impl Analyser {
    pub fn on_cpu(Model { reader, network }: Model) -> Self {
        Self { backend: Backend::Cpu(Cpu::new(&network, reader.shape, Instructions::fastest())), reader }
    }

    pub fn model_name(&self) -> &str {
        &self.reader.name
    }

    /// The CPU instruction set in use, or `None` on the GPU.
    pub fn instructions(&self) -> Option<Instructions> {
        match &self.backend {
            Backend::Cpu(cpu) => Some(cpu.instructions()),
            #[cfg(feature = "gpu")]
            Backend::Gpu(_) => None,
        }
    }

    /// Only the GPU ever waits.
    pub async fn analyse(&self, message: &str) -> Result<Analysis, AnalyseError> {
        Ok(self.present("1", message, self.read(message).await?))
    }

    pub fn analyse_blocking(&self, message: &str) -> Result<Analysis, AnalyseError> {
        futures_lite::future::block_on(self.analyse(message))
    }

    pub async fn read(&self, message: &str) -> Result<Reading, AnalyseError> {
        check_length(message)?;
        let words = text::words(message);
        Ok(self.reader.calibration.decode(message, &words, &self.score(&words).await?))
    }

    pub fn present(&self, id: &str, message: &str, reading: Reading) -> Analysis {
        let verdict = reading.verdict();
        Analysis {
            id: id.into(),
            text: message.into(),
            language: reading.language,
            verdict,
            unsure: reading.unsure && verdict != Verdict::UnsupportedLanguage,
            probabilities: reading.probabilities,
            spans: if verdict.is_oppositional() { reading.spans } else { Vec::new() },
            model: self.reader.name.clone(),
        }
    }

    /// The network's view of some words, before calibration.
    pub async fn score(&self, words: &[Word]) -> Result<Scores, AnalyseError> {
        let passage = Passage::new(&self.reader, words);
        let logits: Vec<_> = match &self.backend {
            Backend::Cpu(cpu) => passage.embedded().map(|window| cpu.run(window)).collect(),
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => gpu.run(passage.embedded()).await?,
        };
        Ok(passage.scores(&logits))
    }
}

pub fn check_length(message: &str) -> Result<(), AnalyseError> {
    match message.chars().count() {
        count if count > MAX_CHARACTERS => Err(AnalyseError::TooLong(count)),
        _ => Ok(()),
    }
}
