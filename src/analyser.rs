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
        Ok(self.read_together(&[message]).await?.remove(0))
    }

    /// How many messages are best read together. The CPU gains nothing by it.
    pub fn messages_at_once(&self) -> usize {
        match self.backend {
            Backend::Cpu(_) => 1,
            #[cfg(feature = "gpu")]
            Backend::Gpu(_) => 32,
        }
    }

    /// One reading for each message. On a GPU they share passes.
    pub async fn read_together(&self, messages: &[&str]) -> Result<Vec<Reading>, AnalyseError> {
        messages.iter().copied().try_for_each(check_length)?;
        let words = Vec::from_iter(messages.iter().copied().map(text::words));
        let first_looks = self.score_once(words.iter().map(Vec::as_slice)).await?;
        let mut readings = Vec::new();
        for ((message, words), scores) in messages.iter().zip(&words).zip(first_looks) {
            let reading = self.reader.calibration.decode(message, words, &self.look_again(words, scores).await?);
            readings.push(Reading { model: self.reader.name.clone(), ..reading });
        }
        Ok(readings)
    }

    /// The network's view of some words, before calibration.
    pub(crate) async fn score(&self, words: &[Word]) -> Result<Scores, AnalyseError> {
        self.look_again(words, self.score_once([words]).await?.remove(0)).await
    }

    async fn look_again(&self, words: &[Word], mut scores: Scores) -> Result<Scores, AnalyseError> {
        let calibration = &self.reader.calibration;
        for excerpt in second_look::excerpts(words, &scores, calibration) {
            let alone = self.score_once([&words[excerpt.clone()]]).await?;
            if second_look::adopt(&mut scores, excerpt, &alone[0], calibration) {
                break;
            }
        }
        Ok(scores)
    }

    async fn score_once(&self, texts: impl IntoIterator<Item = &[Word]>) -> Result<Vec<Scores>, AnalyseError> {
        let passages = Vec::from_iter(texts.into_iter().map(|words| Passage::new(&self.reader, words)));
        let windows = passages.iter().flat_map(Passage::embedded);
        let logits: Vec<_> = match &self.backend {
            Backend::Cpu(cpu) => windows.map(|window| cpu.run(window)).collect(),
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => gpu.run(windows).await?,
        };
        Ok(Passage::scores_of_each(&passages, &logits))
    }
}

pub fn check_length(message: &str) -> Result<(), AnalyseError> {
    match message.chars().count() {
        count if count > MAX_CHARACTERS => Err(AnalyseError::TooLong(count)),
        _ => Ok(()),
    }
}
