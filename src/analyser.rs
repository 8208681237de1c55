//! The path of a message: words, windows, the network, then a verdict and spans.

use crate::batch::Message;
use crate::decode::{Passage, Scores, second_look};
use crate::model::cpu::{Cpu, Instructions};
#[cfg(feature = "gpu")]
use crate::model::gpu::{Gpu, GpuError};
use crate::model::{Model, Reader};
use crate::text::{self, MAX_CHARACTERS, Word};
use crate::{Analysis, Reading};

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
    Cpu(Box<Cpu>),
    #[cfg(feature = "gpu")]
    Gpu(Box<Gpu>),
}

impl Analyser {
    pub fn on_cpu(Model { reader, network }: Model) -> Self {
        Self { backend: Backend::Cpu(Box::new(Cpu::new(&network, reader.shape, Instructions::fastest()))), reader }
    }

    /// Only the GPU ever waits.
    pub async fn analyse(&self, message: &str) -> Result<Analysis, AnalyseError> {
        Ok(self.read(message).await?.present(&Message { id: "1".into(), text: message.into(), ..Message::default() }))
    }

    pub fn analyse_blocking(&self, message: &str) -> Result<Analysis, AnalyseError> {
        futures_lite::future::block_on(self.analyse(message))
    }

    pub async fn read(&self, message: &str) -> Result<Reading, AnalyseError> {
        check_length(message)?;
        let words = text::words(message);
        let reading = self.reader.calibration.decode(message, &words, &self.score(&words).await?);
        Ok(Reading { model: self.reader.name.clone(), ..reading })
    }

    /// The network's view of some words, before calibration.
    pub(crate) async fn score(&self, words: &[Word]) -> Result<Scores, AnalyseError> {
        let (mut scores, calibration) = (self.score_once(words).await?, &self.reader.calibration);
        for excerpt in second_look::excerpts(words, &scores, calibration) {
            let alone = self.score_once(&words[excerpt.clone()]).await?;
            if second_look::adopt(&mut scores, excerpt, &alone, calibration) {
                break;
            }
        }
        Ok(scores)
    }

    async fn score_once(&self, words: &[Word]) -> Result<Scores, AnalyseError> {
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
